"""Stopping a free table's clock."""

from collections.abc import Mapping

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.state import Pause, TableState

from . import Moment, seat_or_refuse

LONGEST_MS = 30 * 60_000
LONGEST_HOLD_MS = 6 * 3_600_000
PATIENCE_MS = 60_000  # for which a pause may keep others waiting on someone who is not there
HEARD_WITHIN_MS = 4_000  # a web process stamps the seats of its attentive sockets each second, this near a deadline


def may_pause(state: TableState, seat: int, *, automatic: bool = False) -> bool:
    """A page that is hidden must not stop other people's game."""
    return _is_pausable(state) and (state.is_last_present(seat) or (seat == state.host and not automatic))


def may_resume(state: TableState, seat: int) -> bool:
    anyone = state.pause is not None and (state.pause.open or (state.pause.automatic and state.player(seat).present))
    return anyone or may_pause(state, seat)


def pause(state: TableState, moment: Moment, *, user: int | None, automatic: bool = False) -> TableState:
    """Asking again makes it no longer."""
    if not may_pause(state, seat_or_refuse(state, user), automatic=automatic):
        raise Refusal("not_eligible", why="no_pause")
    if state.pause is None:
        return replace(state, pause=Pause(moment.now, automatic))
    return replace(state, pause=Pause(state.pause.since)) if state.pause.automatic and not automatic else state


def resume(state: TableState, moment: Moment, *, user: int | None) -> TableState:
    if not may_resume(state, seat_or_refuse(state, user)):
        raise Refusal("not_eligible", why="no_pause")
    return end(state, moment)


def hold(state: TableState, moment: Moment, *, on: bool) -> TableState:
    """A pause that is made and ended from outside, whoever sits here."""
    if state.status != "playing" or on == _is_held(state):
        return state
    return replace(end(state, moment), pause=Pause(moment.now, held=True) if on else None)


def wish(state: TableState, moment: Moment, *, user: int | None, on: bool, hidden: bool = False) -> TableState:
    """Store a `pause_if_silent`, so that it outlasts the process that heard it."""
    seat = seat_or_refuse(state, user)
    player, is_open = state.player(seat), state.status in ("waiting", "playing")
    if is_open and state.pausable and not state.stake and player.pauses_if_silent != on:
        state = state.with_seat(seat, replace(player, pauses_if_silent=on))
    if on and hidden and may_pause(state, seat, automatic=True):
        return pause(state, moment, user=user, automatic=True)
    return state


def is_deserted(state: TableState, moment: Moment, seen: Mapping[int, int]) -> bool:
    """Whether a turn that has run out should wait instead. `seen` is when each seat last had an attentive socket."""
    if state.mover is None or not state.player(state.mover).pauses_if_silent or not _is_pausable(state):
        return False
    last_seen = max(seen.get(seat, 0) for seat, player in state.people if player.present)
    return last_seen < moment.now - HEARD_WITHIN_MS


def due_at(state: TableState, seen: Mapping[int, int]) -> int:
    """When a pause ends, or before that may become anyone's to end."""
    assert state.pause is not None
    if state.pause.automatic or state.pause.open or state.pause.held or state.host is None or len(state.staying) < 2:
        return ends_at(state.pause)
    return min(ends_at(state.pause), max(state.pause.since, seen.get(state.host, 0)) + PATIENCE_MS)


def tend(state: TableState, moment: Moment, *, seen: Mapping[int, int]) -> TableState:
    if state.pause is None or due_at(state, seen) > moment.now:
        return state
    if ends_at(state.pause) > moment.now:
        return replace(state, pause=replace(state.pause, open=True))
    # Or the next turn would pause it again, for ever.
    seats = tuple(player and replace(player, pauses_if_silent=False) for player in state.seats)
    return end(replace(state, seats=seats), moment)


def end_for_company(state: TableState, moment: Moment) -> TableState:
    """As someone comes to the table. Only a present host's own pause stays, as nobody could end any other."""
    hosts_own = (
        state.pause and not state.pause.automatic and state.host is not None and state.player(state.host).present
    )
    return state if hosts_own or _is_held(state) else end(state, moment)


def give_way(state: TableState, moment: Moment) -> TableState:
    """People elsewhere now wait for this table's end, so a pause that has had its minute is its last."""
    if state.pause is None or state.pause.held or moment.now < state.pause.since + PATIENCE_MS:
        return state
    return end(replace(state, pausable=False), moment)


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
    return paused.since + (LONGEST_HOLD_MS if paused.held else LONGEST_MS)


def _is_held(state: TableState) -> bool:
    return state.pause is not None and state.pause.held


def _is_pausable(state: TableState) -> bool:
    return state.pausable and not state.stake and state.status == "playing" and not _is_held(state)
