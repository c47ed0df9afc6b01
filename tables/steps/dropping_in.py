"""Taking a seat at a table that has started: a bot's, or the one that you left."""

from msgspec.structs import replace

from tables.engine.deal import playing
from tables.state import Player, TableState

from . import Moment, pace, pausing


def seat_on_offer(state: TableState) -> int | None:
    """The bot's that has most left to play. None in a pause, which a newcomer would end and might then leave."""
    if not state.drop_in or state.status != "playing" or state.pause:
        return None
    deal = state.deal if state.turn else None
    live = playing(state.rule_set, deal) if deal else []
    bots = [seat for seat, player in state.players if player.bot]
    return max(bots, key=lambda seat: deal.hands[seat].bit_count() if deal and seat in live else 0, default=None)


def is_welcoming(state: TableState, user: int | None) -> bool:
    """Whether Play should send someone here, and not to a table of their own."""
    seat = seat_on_offer(state)
    if seat is None or state.seat_left_by(user) is not None:
        return False
    has_cards_to_play = not state.turn or not state.deal or seat in playing(state.rule_set, state.deal)
    return has_cards_to_play and any(player.present for _, player in state.people)


def take_bots_seat(state: TableState, moment: Moment, *, seat: int, player: Player) -> TableState:
    state = _come(state, moment, seat, replace(player, sat_at=moment.now, deals_missed=state.deal_number))
    # A new turn, so that the person has all of it and whatever the bot was thinking comes too late.
    return pace.new_turn(state, moment) if state.mover == seat else state


def retake(state: TableState, moment: Moment, *, seat: int, player: Player) -> TableState:
    own = replace(state.player(seat), left=False, timeouts=0, avatar=player.avatar)
    return _come(state, moment, seat, own)


def _come(state: TableState, moment: Moment, seat: int, player: Player) -> TableState:
    return pausing.end_for_company(state, moment).with_seat(seat, player)
