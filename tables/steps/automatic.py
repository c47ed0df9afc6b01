"""What the server does by itself, and when."""

from collections.abc import Mapping
from functools import reduce

from msgspec.structs import replace

from tables.bots import levels
from tables.engine.deal import Move, timeout_cards
from tables.engine.view import seat_view
from tables.state import Pause, TableState, Turn

from . import Moment, Pace, pausing, play, seating, untimed
from .pace import bot_ms

IDLE_MS = 60_000  # without a connection, before a waiting seat is freed
QUICK_PLAY_WAIT_MS = 8_000
SKEW_MS = 3_000  # by which another machine's clock may be ahead
LEAST_THINKING_MS = 2_000  # for a task to make a slow bot's move, however short the turn


def due_at(state: TableState, pace: Pace) -> int | None:
    """When the server must next look at a table."""
    if state.status == "waiting":
        return waiting_due_at(state, {})
    if state.status == "finished":
        return state.ended_at
    if state.pause:
        return pausing.due_at(state, {})
    if state.turn is None or state.mover is None:
        return state.next_deal_at
    present, chop = state.player(state.mover).present, play.bots_cut_in(state, state.deal)
    if present and not chop:
        return state.turn.deadline if state.terms.timed else untimed.abandoned_at(state)
    early = state.turn.early and not present and not chop
    return min(state.turn.deadline, state.turn.started_at + bot_ms(state, pace, early=early))


def waiting_due_at(state: TableState, seen: Mapping[int, int]) -> int:
    idle_at = min(_idle_at(state, seat, seen) for seat, _ in state.people)
    return min(idle_at, state.bots_at or idle_at, state.held_until if state.expected else idle_at)


def tend_waiting(
    state: TableState, moment: Moment, *, seen: Mapping[int, int], paid_bots: bool, has_expert: bool = True
) -> TableState:
    """Free idle seats, and fill a quick-play table. `seen` is when each seat last had a connection."""
    if state.status != "waiting":
        return state
    if idle := [seat for seat, _ in state.people if _idle_at(state, seat, seen) <= moment.now]:
        # Bots wait for the next step: a seat must be seen empty for its buy-in to be returned.
        return reduce(seating.vacate, idle, state)
    if state.expected and state.held_until <= moment.now:
        return replace(state, expected=())
    if state.bots_at is None or state.bots_at > moment.now:
        return state
    if state.stake and not paid_bots:
        return replace(state, bots_at=None)
    if state.stake and not has_expert:
        return replace(state, bots_at=moment.now + QUICK_PLAY_WAIT_MS)
    return seating.seat_bots(state, moment, level=levels.at_stake(state.stake))


def fresh_clock(state: TableState, moment: Moment, *, resumed_at: int) -> TableState:
    """Give a turn that began before an outage its full time again, under the same id."""
    if state.turn and state.turn.started_at < resumed_at and not state.pause and not state.source:
        start = max(moment.now, resumed_at)
        return replace(state, turn=Turn(state.turn.id, start, start + state.turn_ms(moment.pace.turn)))
    return state


def resume(state: TableState, moment: Moment, *, resumed_at: int) -> TableState:
    """After a gap, in which the date may have been set back: no wait is left longer than it was to begin with."""
    state = fresh_clock(state, moment, resumed_at=resumed_at)
    now, pace = moment
    if state.pause:
        if state.pause.since <= now + SKEW_MS:
            return state
        return replace(pausing.put_off(state, now - state.pause.since), pause=replace(state.pause, since=now))

    def within(at: int | None, longest: int) -> int | None:
        return now + longest if at is not None and at > now + longest + SKEW_MS else at

    turn = state.turn
    brought_forward = replace(
        state,
        seats=tuple(player and replace(player, sat_at=within(player.sat_at, 0) or 0) for player in state.seats),
        turn=Turn(turn.id, now, now + state.turn_ms(pace.turn)) if turn and turn.started_at > now + SKEW_MS else turn,
        next_deal_at=within(state.next_deal_at, pace.pause),
        bots_at=within(state.bots_at, QUICK_PLAY_WAIT_MS),
        held_until=within(state.held_until, seating.HOLD_MS) or 0,
        ended_at=within(state.ended_at, 0),
    )
    return state if brought_forward == state else brought_forward


def tick(
    state: TableState, moment: Moment, *, resumed_at: int, next_secret: bytes, seen: Mapping[int, int] | None = None
) -> TableState:
    """Take the step that is due at a started table, unless it is a slow bot's and may yet come from a task.

    `seen` is when each seat last had an attentive socket.
    """
    state = fresh_clock(state, moment, resumed_at=resumed_at)
    due = due_at(state, moment.pace)
    if state.status != "playing" or due is None or due > moment.now:
        return state
    if state.pause:
        return pausing.tend(state, moment, seen=seen or {})
    if state.turn is None or state.deal is None or state.mover is None:
        if any(player.present for _, player in state.people):
            return play.start_deal(state, moment, next_secret=next_secret)
        return play.finish(state, moment, "abandoned")

    if chop := play.bots_cut_in(state, state.deal):
        return play.act(state, moment, turn=state.turn.id, move=chop)
    seat, player = state.mover, state.player(state.mover)
    if player.present:
        if not state.terms.timed:
            return play.finish(state, moment, "abandoned")
        if pausing.is_deserted(state, moment, seen or {}):
            return replace(state, pause=Pause(moment.now, automatic=True))
        move = Move(seat, timeout_cards(state.rule_set, state.deal, seat), "timeout")
        return play.act(state, moment, turn=state.turn.id, move=move)
    if state.turn.plan:
        return play.act(state, moment, turn=state.turn.id, move=Move(seat, state.turn.plan, "bot"))
    view = seat_view(state.rule_set, state.deal, seat)
    level = player.bot or levels.BASELINE
    turn = state.turn.id
    if levels.is_slow(level, view):
        if moment.now < stand_in_at(state, moment.pace):
            return state
        if state.source:
            return play.finish(state, moment, "abandoned")
        state = replace(state, stand_ins=(*state.stand_ins, len(state.deal.moves)))
    return play.act(state, moment, turn=turn, move=Move(seat, levels.choose_quickly(level, view), "bot"))


def stand_in_at(state: TableState, pace: Pace) -> int:
    """When `normal` makes the move of an expert that has not. With preset cards it never does, and the table waits."""
    assert state.turn is not None
    if state.source:
        return untimed.abandoned_at(state)
    return max(state.turn.deadline, (due_at(state, pace) or 0) + LEAST_THINKING_MS)


def _idle_at(state: TableState, seat: int, seen: Mapping[int, int]) -> int:
    return max(state.player(seat).sat_at, seen.get(seat, 0)) + IDLE_MS
