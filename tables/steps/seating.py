"""Sitting down and getting up."""

from msgspec.structs import replace

from tables.engine.cards import SEATS
from tables.state import Player, TableState

from . import Moment, Refusal, seat_or_refuse

BOT_NAMES = ("Bot Mai", "Bot Lan", "Bot Cúc", "Bot Trúc")


def sit(state: TableState, moment: Moment, *, player: Player) -> TableState:
    if state.seat_of(player.user) is not None:
        return state
    if state.status != "waiting":
        raise Refusal("table_full")
    seat = state.seats.index(None)
    name = BOT_NAMES[seat] if player.bot else player.name
    state = state.with_seat(seat, replace(player, name=name, sat_at=moment.now))
    if None in state.seats:
        return state
    return replace(state, status="playing", bots_at=None, next_deal_at=moment.now + moment.pace.pause)


def seat_bots(state: TableState, moment: Moment, *, level: str) -> TableState:
    while state.status == "waiting":
        state = sit(state, moment, player=Player("", bot=level))
    return state


def call_bots(state: TableState, moment: Moment, *, user: int, level: str) -> TableState:
    seat_or_refuse(state, user)
    return seat_bots(state, moment, level=level)


def keep_open(state: TableState, moment: Moment, *, user: int) -> TableState:
    """Call off quick play's bots. Only someone who waits alone may, as others came to play at once."""
    seat_or_refuse(state, user)
    if state.bots_at is None:
        return state
    if len(state.players) > 1:
        raise Refusal("not_eligible", why="others_wait")
    return replace(state, bots_at=None)


def leave(state: TableState, moment: Moment, *, user: int) -> TableState:
    seat = seat_or_refuse(state, user)
    if state.status == "waiting":
        return vacate(state, seat)
    if state.status == "playing":
        return state.with_seat(seat, replace(state.player(seat), left=True))
    return state


def vacate(state: TableState, seat: int) -> TableState:
    state = state.with_seat(seat, None)
    return state if state.people else close(state)


def close(state: TableState) -> TableState:
    return replace(state, status="closed", seats=(None,) * SEATS, bots_at=None)


def rename(state: TableState, moment: Moment, *, user: int, name: str) -> TableState:
    for seat, player in state.people:
        if player.user == user and player.name != name:
            return state.with_seat(seat, replace(player, name=name))
    return state


def renew(state: TableState, moment: Moment, *, player: Player) -> TableState:
    """A guest who signs up before the table starts plays it as a registered player."""
    seat = state.seat_of(player.user)
    if state.status != "waiting" or seat is None:
        return state
    return state.with_seat(seat, replace(state.player(seat), rating=player.rating, provisional=player.provisional))


def link_rematch(state: TableState, moment: Moment, *, table_id: str) -> TableState:
    return replace(state, rematch=table_id)
