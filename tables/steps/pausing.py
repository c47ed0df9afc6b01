"""Stopping a free table's clock."""

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.state import Pause, TableState

from . import Moment, seat_or_refuse

LONGEST_MS = 30 * 60_000


def may_pause(state: TableState, seat: int, *, automatic: bool = False) -> bool:
    """A page that is hidden must not stop other people's game."""
    return state.pausable and not state.stake and (state.is_alone(seat) or (seat == state.host and not automatic))


def pause(state: TableState, moment: Moment, *, user: int | None, automatic: bool = False) -> TableState:
    """Asking again makes it no longer."""
    _check(state, user, automatic=automatic)
    if state.pause is None:
        return replace(state, pause=Pause(moment.now, automatic))
    return replace(state, pause=Pause(state.pause.since)) if state.pause.automatic and not automatic else state


def resume(state: TableState, moment: Moment, *, user: int | None) -> TableState:
    _check(state, user)
    return end(state, moment)


def end(state: TableState, moment: Moment) -> TableState:
    """Every wait goes on from where it stood. An automatic pause may have come late, so its turn starts afresh."""
    if state.pause is None:
        return state
    lost = state.turn.started_at if state.turn and state.pause.automatic else state.pause.since
    return replace(put_off(state, moment.now - lost), pause=None)


def put_off(state: TableState, ms: int) -> TableState:
    turn, next_deal_at = state.turn, state.next_deal_at
    return replace(
        state,
        turn=turn and replace(turn, started_at=turn.started_at + ms, deadline=turn.deadline + ms),
        next_deal_at=None if next_deal_at is None else next_deal_at + ms,
    )


def ends_at(paused: Pause) -> int:
    return paused.since + LONGEST_MS


def _check(state: TableState, user: int | None, *, automatic: bool = False) -> None:
    if not may_pause(state, seat_or_refuse(state, user), automatic=automatic) or state.status != "playing":
        raise Refusal("not_eligible", why="no_pause")
