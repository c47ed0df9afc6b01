"""A table with no turn clock."""

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.state import TIMEOUTS_UNTIL_AWAY, TableState

from . import Moment, seat_or_refuse

PATIENCE_MS = 60_000  # before the others may hand a silent player's seat to a bot
ABANDONED_MS = 3_600_000  # with no move, after which the session ends
PRESET_ABANDONED_MS = 30 * 24 * 3_600_000  # nobody waits for such a table, and its player may put it down


def abandoned_at(state: TableState) -> int:
    assert state.turn is not None
    return state.turn.started_at + (PRESET_ABANDONED_MS if state.source else ABANDONED_MS)


def waits_for_a_person(state: TableState) -> bool:
    return not state.terms.timed and state.mover is not None and state.player(state.mover).present


def hand_to_a_bot(state: TableState, moment: Moment, *, user: int | None, turn: int) -> TableState:
    """The seat on turn is then away, as after two timeouts, until its player is back."""
    seat = seat_or_refuse(state, user)
    if state.pause:
        raise Refusal("paused")
    if state.turn is None or state.mover is None or state.turn.id != turn:
        raise Refusal("stale_turn")
    if state.player(state.mover).away:
        return state
    if not waits_for_a_person(state) or seat == state.mover or moment.now < state.turn.started_at + PATIENCE_MS:
        raise Refusal("not_eligible", why="not_silent")
    return state.with_seat(state.mover, replace(state.player(state.mover), timeouts=TIMEOUTS_UNTIL_AWAY))
