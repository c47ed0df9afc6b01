"""Sitting down and getting up."""

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.state import Expected, Player, TableState

from . import Moment, seat_or_refuse

BOT_NAMES = ("Bot Mai", "Bot Lan", "Bot Cúc", "Bot Trúc")
HOLD_MS = 20_000


def sit(state: TableState, moment: Moment, *, player: Player) -> TableState:
    if state.seat_of(player.user) is not None:
        return state
    if state.status != "waiting":
        raise Refusal("table_full")
    if not player.bot and not state.has_seat_for(player.user, moment.now):
        raise Refusal("table_full", why="seats_held")
    seat = state.seats.index(None)
    name = BOT_NAMES[seat] if player.bot else player.name
    state = state.with_seat(seat, replace(player, name=name, sat_at=moment.now))
    if None in state.seats:
        return state
    return replace(state, status="playing", bots_at=None, expected=(), next_deal_at=moment.now + moment.pace.pause)


def hold_seats(state: TableState, moment: Moment, *, after: TableState) -> TableState:
    """Keep a rematch's seats, for a little while, for the people who stayed to the end of the session before."""
    expected = tuple(
        Expected(player.user, player.name) for _, player in after.people if player.user and not player.left
    )
    return replace(state, expected=expected, held_until=moment.now + HOLD_MS)


def seat_bots(state: TableState, moment: Moment, *, level: str) -> TableState:
    while state.status == "waiting":
        state = sit(state, moment, player=Player("", bot=level))
    return state


def call_bots(state: TableState, moment: Moment, *, user: int, level: str) -> TableState:
    seat_or_refuse(state, user)
    if state.awaited(moment.now) and not state.expects(user):
        raise Refusal("not_eligible", why="seats_held")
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
    expected = tuple(each for each in state.expected if each.user != state.player(seat).user)
    state = replace(state.with_seat(seat, None), expected=expected)
    return state if state.people else close(state)


def close(state: TableState) -> TableState:
    return replace(state, status="closed", seats=(None,) * state.terms.size, bots_at=None, expected=())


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


def hand_over(state: TableState, moment: Moment, *, guest: int, player: Player) -> TableState:
    """A guest who signs in keeps their seat and hand. Whether the session is rated was settled when it started."""
    seat = seat_or_refuse(state, guest)
    if any(other.user == player.user for _, other in state.people):
        raise Refusal("already_seated", table=state.id)
    state = state.with_seat(seat, replace(state.player(seat), user=player.user, name=player.name))
    return renew(expect_instead(state, moment, guest=guest, player=player), moment, player=player)


def expect_instead(state: TableState, moment: Moment, *, guest: int, player: Player) -> TableState:
    if player.user is None or not state.expects(guest):
        return state
    others = (each for each in state.expected if each.user not in (guest, player.user))
    return replace(state, expected=(*others, Expected(player.user, player.name)))


def link_rematch(state: TableState, moment: Moment, *, table_id: str) -> TableState:
    return replace(state, rematch=table_id)
