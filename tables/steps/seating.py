"""Sitting down and getting up."""

from collections.abc import Collection

from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables.state import Expected, Player, TableState

from . import Moment, dropping_in, pausing, seat_or_refuse

BOT_NAMES = ("Bot Mai", "Bot Lan", "Bot Cúc", "Bot Trúc")
HOLD_MS = 20_000


def sit(state: TableState, moment: Moment, *, player: Player, blocked_by: Collection[int] = ()) -> TableState:
    if state.seat_of(player.user) is not None:
        return state
    refuse_if_barred(state, player.user)
    if state.status == "playing" and (seat := state.seat_left_by(player.user)) is not None:
        return dropping_in.retake(state, moment, seat=seat, player=player)
    # At a private table it is the host who chooses the company.
    if any(other.user in blocked_by for seat, other in state.staying if not state.private or seat == state.host):
        raise Refusal("not_eligible", why="cannot_sit")
    if not player.bot and (seat := dropping_in.seat_on_offer(state)) is not None:
        return dropping_in.take_bots_seat(state, moment, seat=seat, player=player)
    if state.status != "waiting":
        raise Refusal("table_full")
    if not player.bot and not state.has_seat_for(player.user, moment.now):
        raise Refusal("table_full", why="seats_held")
    seat = state.seats.index(None)
    name = BOT_NAMES[seat] if player.bot else player.name
    state = state.with_seat(seat, replace(player, name=name, sat_at=moment.now))
    if None in state.seats:
        return state
    state = replace(state, status="playing", bots_at=None, expected=(), next_deal_at=moment.now + moment.pace.pause)
    return deal_once_seeded(_with_seated_host(state), moment)


def deal_once_seeded(state: TableState, moment: Moment) -> TableState:
    """Before a first deal there is nothing to wait for but seeds."""
    if state.deal_number or state.next_deal_at is None or state.pause:
        return state
    seeded = state.source or all(player.seed for _, player in state.staying)
    return replace(state, next_deal_at=min(state.next_deal_at, moment.now)) if seeded else state


def refuse_if_barred(state: TableState, user: int | None) -> None:
    if user in state.barred:
        raise Refusal("not_eligible", why="removed")


def remove(state: TableState, moment: Moment, *, user: int, seat: int) -> TableState:
    """The host frees a seat, and its person may not come back."""
    if seat_or_refuse(state, user) != state.host or state.status != "waiting" or seat == state.host:
        raise Refusal("not_eligible", why="no_removal")
    if seat >= len(state.seats):
        raise Refusal("bad_request", why="no_such_seat")
    if (player := state.seats[seat]) is None:
        return state
    if player.user is not None:
        state = replace(state, barred=(*state.barred, player.user))
    return vacate(state, seat)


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
    seat, awaited = seat_or_refuse(state, user), state.awaited(moment.now)
    if state.hosted and seat != state.host:
        raise Refusal("not_eligible", why="only_the_host")
    if awaited and not state.expects(user):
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
    # A preset table is put down, not left: it holds no seat, and no move is made for its player.
    if state.status == "playing" and not state.source:
        if pausing.may_pause(state, seat):
            state = pausing.end(state, moment)
        return _with_seated_host(state.with_seat(seat, replace(state.player(seat), left=True)))
    return state


def expel(state: TableState, moment: Moment, *, user: int) -> TableState:
    if state.seat_of(user) is not None:
        state = leave(state, moment, user=user)
    return state if user in state.barred else replace(state, barred=(*state.barred, user))


def vacate(state: TableState, seat: int) -> TableState:
    user = state.player(seat).user
    state = replace(state.with_seat(seat, None), expected=tuple(each for each in state.expected if each.user != user))
    if not state.people:
        return close(state)
    return _with_seated_host(state) if user == state.hosting else state


def close(state: TableState) -> TableState:
    return replace(state, status="closed", seats=(None,) * state.terms.size, bots_at=None, expected=())


def rename(state: TableState, moment: Moment, *, user: int, name: str) -> TableState:
    for seat, player in state.people:
        if player.user == user and player.name != name:
            return state.with_seat(seat, replace(player, name=name))
    return state


def change_avatar(state: TableState, moment: Moment, *, user: int, avatar: str) -> TableState:
    seat = state.seat_of(user)
    if seat is None or state.player(seat).avatar == avatar:
        return state
    return state.with_seat(seat, replace(state.player(seat), avatar=avatar))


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
    refuse_if_barred(state, player.user)
    state = state.with_seat(seat, replace(state.player(seat), user=player.user, name=player.name, avatar=player.avatar))
    return renew(expect_instead(state, moment, guest=guest, player=player), moment, player=player)


def expect_instead(state: TableState, moment: Moment, *, guest: int, player: Player) -> TableState:
    if state.hosting == guest:
        state = replace(state, hosting=player.user)
    if player.user is None or not state.expects(guest):
        return state
    others = (each for each in state.expected if each.user not in (guest, player.user))
    return replace(state, expected=(*others, Expected(player.user, player.name)))


def link_rematch(state: TableState, moment: Moment, *, table_id: str) -> TableState:
    return replace(state, rematch=table_id)


def _with_seated_host(state: TableState) -> TableState:
    """Whoever stands in for a host who has gone is the host from then on."""
    return state if state.host is None else replace(state, hosting=state.player(state.host).user)
