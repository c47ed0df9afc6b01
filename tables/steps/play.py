"""Deals, moves and the end of a session."""

from collections.abc import Mapping

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.bots import levels
from tables.engine import deal as deals
from tables.engine import scoring
from tables.engine.cards import SEATS, Cards
from tables.engine.deal import Deal, IllegalMove, Move
from tables.engine.shuffle import NO_SEED, Shuffle, commitment
from tables.engine.view import seat_view
from tables.state import Ending, TableState

from . import Moment, illegal_moves, pace, pausing, preset, seat_or_refuse
from .seating import close, deal_once_seeded


def start_deal(state: TableState, moment: Moment, *, next_secret: bytes) -> TableState:
    seeds = [player.seed or NO_SEED for _, player in state.players]
    secret = state.next_secret
    if state.source:
        secret, next_secret = (preset.secret_of(state.source, state.deal_number + later) for later in (1, 2))
    shuffle = Shuffle(secret, (*seeds, *[NO_SEED] * (SEATS - len(seeds))))
    state = replace(
        state,
        seats=tuple(replace(player, seed=None) for _, player in state.players),
        deal_number=state.deal_number + 1,
        shuffle=shuffle,
        stand_ins=(),
        next_secret=next_secret,
        next_deal_at=None,
    )
    return _go_on(state, moment, deals.begin(state.rule_set, shuffle.hands()[: state.terms.size], state.deal))


def act(state: TableState, moment: Moment, *, turn: int, move: Move) -> TableState:
    """The one way to move, for people, bots and the clock."""
    if state.pause:
        raise Refusal("paused")
    if state.turn is None or state.deal is None or state.turn.id != turn:
        raise Refusal("stale_turn")
    try:
        deal = deals.make(state.rule_set, state.deal, move)
    except IllegalMove as illegal:
        raise illegal_moves.refusal(state.rule_set, state.deal, move.cards, illegal.code) from None
    player = state.player(move.seat)
    if move.by == "timeout":
        state = state.with_seat(move.seat, replace(player, timeouts=player.timeouts + 1))
    elif move.by == "player" and player.timeouts:
        state = state.with_seat(move.seat, replace(player, timeouts=0))
    return _go_on(state, moment, deal)


def player_move(state: TableState, moment: Moment, *, user: int | None, turn: int, cards: Cards) -> TableState:
    return act(state, moment, turn=turn, move=Move(seat_or_refuse(state, user), cards))


def thought(state: TableState, moment: Moment, *, turn: int, move: Move) -> TableState:
    """A slow bot's move. It thinks early in case it passes, and a play then waits out the rest of its time."""
    own = state.turn
    if move.cards and own and own.id == turn and own.early and not state.pause:
        full_time = min(own.deadline, own.started_at + pace.bot_ms(state, moment.pace))
        if moment.now < full_time:
            return replace(state, turn=replace(own, early=False, plan=move.cards))
    return act(state, moment, turn=turn, move=move)


def come_back(state: TableState, moment: Moment, *, user: int | None) -> TableState:
    seat = seat_or_refuse(state, user)
    player = state.player(seat)
    if state.status != "playing" or not player.away:
        return state
    return pausing.end_for_company(state, moment).with_seat(seat, replace(player, timeouts=0))


def offer_seed(
    state: TableState, moment: Moment, *, user: int | None, seed: bytes, meant_for: str | None
) -> TableState:
    seat = seat_or_refuse(state, user)
    player = state.player(seat)
    late = meant_for is not None and meant_for != commitment(state.next_secret)
    if late or state.source or player.seed is not None or state.status not in ("waiting", "playing"):
        return state
    return deal_once_seeded(state.with_seat(seat, replace(player, seed=seed)), moment)


def finish(state: TableState, moment: Moment, ending: Ending) -> TableState:
    state = replace(state, turn=None, next_deal_at=None, pause=None, sites_turn_ms=moment.pace.turn)
    return replace(state, status="finished", ending=ending, ended_at=moment.now)


def stop(state: TableState, moment: Moment) -> TableState:
    """End a table on staff's word. A deal in progress counts for nothing."""
    if state.status == "waiting":
        return replace(close(state), ending="stopped")
    return finish(state, moment, "stopped") if state.status == "playing" else state


def settle(state: TableState, moment: Moment, *, rating_changes: Mapping[int, int]) -> TableState:
    if state.status != "finished":
        return state
    by_seat = tuple(map(rating_changes.get, range(state.terms.size))) if rating_changes else None
    return replace(state, status="settled", rating_changes=by_seat)


def bots_cut_in(state: TableState, deal: Deal | None) -> Move | None:
    """A bot's chop out of turn."""
    if deal and state.rule_set.cuts_in:
        for seat, player in state.players:
            if player.bot is None or seat == deal.turn or not deals.legal_plays(state.rule_set, deal, seat):
                continue
            if cards := levels.cut_in(player.bot, seat_view(state.rule_set, deal, seat)):
                return Move(seat, cards, "bot")
    return None


def _go_on(state: TableState, moment: Moment, deal: Deal) -> TableState:
    if deal.winner is None:
        # With preset cards a bot's chop must not depend on who is quicker.
        if state.source and (chop := bots_cut_in(state, deal)):
            return _go_on(state, moment, deals.make(state.rule_set, deal, chop))
        return pace.new_turn(replace(state, deal=deal), moment)
    buy_in = state.terms.buy_in if state.stake else None
    paid = scoring.at_table(state.rule_set, deal, earlier=state.payments_by_deal, buy_in=buy_in)
    state = replace(
        state,
        deal=deal,
        turn=None,
        session=state.session.after(deal.winner),
        payments=(*state.payments, paid),
        next_deal_at=moment.now + pace.between_deals_ms(state, moment.pace),
    )
    return state if state.winner is None else finish(state, moment, "won")
