"""The pure steps by which a table changes. A step that has nothing to do returns the very state that it was given."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from plumbing.refusal import Refusal
from tables.state import TableState


class Pace(NamedTuple):
    """Milliseconds for a person's turn, for a bot's, and before a deal."""

    turn: int
    bot: int
    pause: int


class Moment(NamedTuple):
    now: int
    pace: Pace


Step: TypeAlias = Callable[[TableState, Moment], TableState]


def seat_or_refuse(state: TableState, user: int | None) -> int:
    seat = state.seat_of(user)
    if seat is None:
        raise Refusal("not_seated")
    return seat
