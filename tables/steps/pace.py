"""How long bots take, and how long a result stays up."""

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.bots import levels
from tables.engine.deal import playing
from tables.engine.view import seat_view
from tables.state import TableState, Turn

from . import Moment, Pace, seat_or_refuse

# Shares of the site's time for a bot's move.
TO_PASS = 1 / 3
# Following suit forces so many passes that a deal would drag. All passes take alike, or the time would show the hand.
TO_PASS_BY_SUIT, TO_PLAY_BY_SUIT = 0.12, 0.55
AT_A_DROP_IN = 0.6
FAST = 0.3
FAST_BETWEEN_DEALS = 0.5


def new_turn(state: TableState, moment: Moment) -> TableState:
    """For the seat that is to move in the state's deal."""
    deal = state.deal
    assert deal is not None
    assert deal.turn is not None
    player, early = state.player(deal.turn), False
    if deal.top and not player.present and moment.pace.bot:
        view, level = seat_view(state.rule_set, deal, deal.turn), player.bot or levels.BASELINE
        early = levels.is_slow(level, view) or not levels.choose_quickly(level, view)
    turn = Turn(state.turns_given + 1, moment.now, moment.now + state.turn_ms(moment.pace.turn), early)
    return replace(state, turn=turn, turns_given=turn.id)


def bot_ms(state: TableState, pace: Pace, *, early: bool = False) -> int:
    share = FAST if is_fast(state) or _people_only_watch(state) else AT_A_DROP_IN if state.drop_in else 1
    to_pass, to_play = (TO_PASS_BY_SUIT, TO_PLAY_BY_SUIT) if state.rule_set.follow_suit else (TO_PASS, 1)
    return round(pace.bot * share * (to_pass if early else to_play))


def between_deals_ms(state: TableState, pace: Pace) -> int:
    return round(pace.pause * (FAST_BETWEEN_DEALS if is_fast(state) else 1))


def is_fast(state: TableState) -> bool:
    return state.fast and len(state.staying) == 1


def choose(state: TableState, moment: Moment, *, user: int | None, fast: bool) -> TableState:
    if not state.is_alone(seat_or_refuse(state, user)):
        raise Refusal("not_eligible", why="not_alone")
    return state if state.fast == fast or state.status != "playing" else replace(state, fast=fast)


def _people_only_watch(state: TableState) -> bool:
    if state.deal is None or all(state.deal.hands):
        return False
    return all(state.player(seat).bot for seat in playing(state.rule_set, state.deal))
