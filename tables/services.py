"""What people, staff and tasks do to tables. Each raises Refusal or gives the state that it left."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils.crypto import salted_hmac
from msgspec.structs import replace

from accounts.models import User
from accounts.social import relations
from plumbing.db.sql import among
from plumbing.refusal import Refusal

from . import selectors, timing
from . import state as states
from .bots import levels
from .bots.advice import Advice
from .bots.hints import sensible
from .clock import heartbeats
from .engine import session
from .engine.cards import Cards
from .engine.deal import Move
from .engine.rules import RULE_SETS
from .engine.scoring_systems import SCORINGS, WINNER
from .engine.shuffle import SECRET_BYTES
from .engine.terms import Terms
from .engine.view import SeatView, seat_view
from .models import OPEN, ChatLine, Seat, Table
from .ranking import ratings
from .state import Player, TableState
from .steps import Moment, automatic, dropping_in, pausing, play, preset, seat_or_refuse, seating
from .storage import renaming, store

ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # none that reads as another
QUICK_PLAY_LOCK = 0x7131
EXPERTS_START_SECONDS = 10

_may_wait = threading.Semaphore(4)  # for the expert, as each holds one of the threads that serve pages


def bots_allowed(stake: int) -> bool:
    return settings.TIENLEN_PAID_BOTS or not stake


def create(
    user: User, *, stake: int, rules: str, private: bool, terms: Terms | None = None, hosted: bool = False
) -> TableState:
    """Make `terms` with `engine.session.new_terms`."""
    if terms:
        check_terms(terms, stake=stake, rules=rules, private=private)
    if hosted and not private:
        raise Refusal("bad_request", why="bad_hosted")
    return _open(user, replace(_empty(stake, rules, private, terms), hosted=hosted))


def open_seated(
    users: Sequence[User],
    *,
    rules: str,
    stake: int = 0,
    private: bool = True,
    terms: Terms | None = None,
    bots: str | None = None,
    pausable: bool = True,
) -> TableState:
    """A started table that nobody hosts, with these users in this order and any other seats given to `bots`.

    If one of them may not sit, nobody is seated. `signals.table_settled` tells of its end.
    """
    empty = replace(_empty(stake, rules, private, terms), pausable=pausable)
    if not 0 < len(set(users)) == len(users) <= empty.terms.size or (len(users) < empty.terms.size and not bots):
        raise ValueError("Each seat needs one user, or a level of bot.")
    if rules not in RULE_SETS or bots not in (None, *levels.LEVELS):
        raise ValueError("There is no such rule set, or level of bot.")
    if SCORINGS[empty.terms.scoring] not in RULE_SETS[rules].scorings:
        raise ValueError("The rule set has no such scoring.")
    if not all(user.is_active for user in users):
        raise Refusal("login_required")
    if len(users) < empty.terms.size and not bots_allowed(stake):
        raise Refusal("not_eligible", why="no_paid_bots")
    if len(users) < empty.terms.size and stake:
        _require_the_expert()
    for user in users:
        _check_may_sit(user, stake)
    players = [_player(user, rules) for user in users]

    def seat_everyone(state: TableState, moment: Moment) -> TableState:
        for player in players:
            state = seating.sit(state, moment, player=player)
        return seating.seat_bots(state, moment, level=levels.at_stake(stake, bots)) if bots else state

    return store.create(empty, seat_everyone)


def open_preset(user: User, *, rules: str, terms: Terms, source: bytes, bots: str) -> TableState:
    """A free table for one person and bots, whose cards and bots' seeds follow from `source`. Give it untimed terms.

    It does not count as their one table. Only they see it, and those whom `signals.preset_table_asked_for` admits.
    """
    empty = replace(
        _empty(0, rules, True, terms), source=source, next_secret=preset.secret_of(source, 1), pausable=False
    )

    def seat_everyone(state: TableState, moment: Moment) -> TableState:
        return seating.seat_bots(seating.sit(state, moment, player=_player(user, rules)), moment, level=bots)

    return store.create(empty, seat_everyone)


def join(user: User, table_id: str) -> TableState:
    state = store.read(table_id)
    if state.seat_of(user.pk) is None:
        seating.refuse_if_barred(state, user.pk)
        _check_may_sit(user, state.stake, table_id)
    blocked_by = () if user.is_guest else relations.blockers_of(user.pk)
    return store.change(table_id, partial(seating.sit, player=_player(user, state.rules), blocked_by=blocked_by))


@transaction.atomic
def quick_play(
    user: User, *, stake: int, rules: str, scoring: str = WINNER.name, now: bool = False, level: str = levels.DEFAULT
) -> TableState:
    """With `now`, at stake 0, the table has started, and bots of `level` have the seats that people do not."""
    if user.is_program:
        raise Refusal("not_eligible", why="programs_play_free")
    terms = session.new_terms(scoring)
    check_terms(terms, stake=stake, rules=rules, private=False)
    if connection.vendor == "postgresql":
        # Two people who press Play together must meet. SQLite's write lock does the same.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [QUICK_PLAY_LOCK, stake])
    drop_in, current = now and not stake, selectors.table_of(user.pk)
    if drop_in:
        offered = _drop_ins_for(user, rules, scoring, level, current)
    else:
        offered = selectors.quick_tables(stake, rules, scoring)
    for table_id in [current] if current in offered else _in_welcome_company(user, offered):
        try:
            return join(user, table_id)
        except Refusal as refusal:
            if refusal.code not in ("table_full", "unavailable") and refusal.details.get("why") != "cannot_sit":
                raise
    return _open(user, replace(_empty(stake, rules, False, terms), drop_in=drop_in), quick=not drop_in, level=level)


def leave(user: User, table_id: str) -> TableState:
    return store.change(table_id, partial(seating.leave, user=user.pk))


def leave_any_table(user: User) -> None:
    if table_id := selectors.table_of(user.pk):
        with suppress(Refusal):
            leave(user, table_id)


def leave_if_waiting(user: User) -> None:
    def leave(state: TableState, moment: Moment) -> TableState:
        return seating.leave(state, moment, user=user.pk) if state.status == "waiting" else state

    if table_id := selectors.table_of(user.pk):
        with suppress(Refusal):
            store.change(table_id, leave)


def remove(user: User, table_id: str, seat: int) -> TableState:
    return store.change(table_id, partial(seating.remove, user=user.pk, seat=seat))


def expel(user_id: int, table_id: str) -> TableState:
    """Take a user from their seat, as if they had left it, and refuse them there from now on."""
    return store.change(table_id, partial(seating.expel, user=user_id))


def call_bots(user: User, table_id: str, level: str) -> TableState:
    state = store.read(table_id)
    seat_or_refuse(state, user.pk)
    if not bots_allowed(state.stake):
        raise Refusal("not_eligible", why="no_paid_bots")
    if state.stake and state.status == "waiting":
        _require_the_expert()
    return store.change(table_id, partial(seating.call_bots, user=user.pk, level=levels.at_stake(state.stake, level)))


@transaction.atomic
def keep_open(user: User, table_id: str) -> TableState:
    """Make a quick-play table an ordinary one, which waits for friends."""
    state = store.change(table_id, partial(seating.keep_open, user=user.pk))
    if len(state.players) == 1:
        Table.objects.filter(pk=table_id).update(quick=False)
    return state


def rematch(user: User, table_id: str) -> TableState:
    """Seat a player at the table that follows a finished one. The first to ask makes it, with the same bots.

    Anyone may follow a table that closed before it started, so that an invitation outlives its host's connection.
    """
    old = store.read(table_id)
    seating.refuse_if_barred(old, user.pk)
    if old.status != "closed":
        seat_or_refuse(old, user.pk)
    if old.status in OPEN:
        raise Refusal("not_eligible", why="still_playing")
    if old.source:
        raise Refusal("not_eligible", why="challenge_is_played")
    # Tables that closed lead on to one another, so that all their links meet at one new table.
    last = old
    while True:
        if last.rematch is None:
            with transaction.atomic():
                last = store.read(last.id, lock=True)
                if last.rematch is None:
                    seating.refuse_if_barred(last, user.pk)
                    new = _open(user, _following(old, last), after=old)
                    store.change(last.id, partial(seating.link_rematch, table_id=new.id))
                    return new
        # With the old table released, as two tables may only be locked in order of id.
        last = store.read(last.rematch)
        if last.status != "closed":
            return join(user, last.id)


def latest_after(table_id: str) -> str:
    """Where a table's rematches and reopenings have got to."""
    state = store.read(table_id)
    while state.rematch:
        state = store.read(state.rematch)
    return state.id


def give_way(table_id: str) -> None:
    """For a table whose end others now wait for: a pause that is a minute old ends, and none may follow."""
    state = store.read(table_id)
    if pausing.give_way(state, timing.moment()) is not state:
        store.change(table_id, pausing.give_way)


def hold(table_id: str, *, on: bool) -> None:
    """Pause a table from outside, or end that pause. Nobody at it can."""
    store.change(table_id, partial(pausing.hold, on=on))


def stop(table_id: str) -> TableState:
    return store.change(table_id, play.stop)


@transaction.atomic
def settle(table_id: str) -> TableState:
    state = store.read(table_id, lock=True)
    # Scored first, so that users are locked before accounts, as at sign-up.
    changes = ratings.score(state) if state.status == "finished" else {}
    return store.change(table_id, partial(play.settle, rating_changes=changes))


def move_bot(table_id: str, *, choose: Callable[[str, SeatView, int], Cards]) -> None:
    """Think outside any transaction, then move if the turn is still the same."""
    state = store.read(table_id)
    now, pace = timing.moment()
    if (
        state.turn is None
        or state.deal is None
        or state.mover is None
        or state.pause
        or (automatic.due_at(state, pace) or 0) > now
    ):
        return
    if level := state.player(state.mover).bot:
        # Secret, but the same if the task is sent again, so that it finds the thought that it began.
        seed = int.from_bytes(salted_hmac(__name__, f"{table_id} {state.turn.id}", algorithm="sha256").digest()[:4])
        seed = preset.bots_seed(state) if state.source else seed
        cards = choose(level, seat_view(state.rule_set, state.deal, state.mover), seed)
        with suppress(Refusal):
            store.change(table_id, partial(play.thought, turn=state.turn.id, move=Move(state.mover, cards, "bot")))


def hints(user: User, table_id: str) -> tuple[int, list[Advice]]:
    """The turn, and its sensible moves from this user's seat, the default bot's first."""
    state = store.read(table_id)
    seat = seat_or_refuse(state, user.pk)
    if state.stake or state.rated or state.source:
        raise Refusal("not_eligible", why="no_hints")
    if state.turn is None or state.deal is None or state.mover != seat:
        raise Refusal("not_your_turn")
    return state.turn.id, sensible(seat_view(state.rule_set, state.deal, seat))


def welcome(user: User) -> None:
    """Carry a guest's seats over to the account that they have just made."""
    show_new_name(user)
    if table_id := selectors.table_of(user.pk):
        store.change(table_id, partial(seating.renew, player=_player(user, store.read(table_id).rules)))


def may_take_over(user: User, table_id: str) -> bool:
    """Whether a guest's seat at a table could become this user's."""
    return selectors.table_of(user.pk) is None and selectors.seat_played(user.pk, table_id) is None


def take_over(user: User, guest: User, table_id: str) -> TableState:
    player = _player(user, store.read(table_id).rules)
    with transaction.atomic():
        state = store.change(table_id, partial(seating.hand_over, guest=guest.pk, player=player))
        ChatLine.objects.filter(author=guest, table=table_id).update(author=user)
    if state.rematch:
        store.change(state.rematch, partial(seating.expect_instead, guest=guest.pk, player=player))
    return state


def carry_seat_over(guest: User, account: User) -> None:
    """For a guest who has signed in, and so can never come back to their seat."""
    if table_id := selectors.table_of(guest.pk) or selectors.table_just_ended(guest.pk):
        try:
            if store.read(table_id).source:
                return  # whoever made a preset table says whose it is
            take_over(account, guest, table_id)
        except Refusal:
            leave_any_table(guest)


def show_new_avatar(user: User) -> None:
    if table_id := selectors.table_of(user.pk):
        with suppress(Refusal):
            store.change(table_id, partial(seating.change_avatar, user=user.pk, avatar=user.avatar))


def show_new_name(user: User) -> None:
    """Put a user's present name on every seat that they have had: at once where it is in play, the rest by and by."""
    renaming.begin(user.pk)
    unsettled = Seat.objects.filter(user=user, table__status__in=(*OPEN, "finished"))
    for table_id in unsettled.values_list("table", flat=True):
        with suppress(Refusal):
            store.change(table_id, partial(seating.rename, user=user.pk, name=user.username))


def unused_id(model: type[Model]) -> str:
    id = "".join(secrets.choice(ID_LETTERS) for _ in range(10))
    return unused_id(model) if model._default_manager.filter(pk=id).exists() else id


def check_terms(terms: Terms, *, stake: int, rules: str, private: bool) -> None:
    if name := session.forbidden_term(terms, RULE_SETS[rules], stake=stake, private=private):
        raise Refusal("bad_request", why=f"bad_{name}")


def _open(
    user: User, empty: TableState, *, quick: bool = False, after: TableState | None = None, level: str = levels.DEFAULT
) -> TableState:
    stake = empty.stake
    _check_may_sit(user, stake)
    bots_at = timing.now_ms() + automatic.QUICK_PLAY_WAIT_MS if quick and bots_allowed(stake) else None
    empty = replace(empty, bots_at=bots_at, hosting=(empty.hosting or user.pk) if empty.private else None)
    bots = [player.bot for _, player in after.players if player.bot and bots_allowed(stake)] if after else []
    if bots and stake and heartbeats.pulse().expert != "ready":
        bots = []

    def seat_everyone(state: TableState, moment: Moment) -> TableState:
        if after and not state.drop_in:
            state = seating.hold_seats(state, moment, after=after)
        for player in (_player(user, state.rules), *(Player("", bot=bot) for bot in bots)):
            state = seating.sit(state, moment, player=player)
        return seating.seat_bots(state, moment, level=bots[0] if bots else level) if state.drop_in else state

    return store.create(empty, seat_everyone, quick=quick)


def _drop_ins_for(user: User, rules: str, scoring: str, level: str, current: str | None) -> list[str]:
    """A second press of Play finds the seat that the first gave."""
    if current and (own := store.read(current)).drop_in and (own.rules, own.terms.scoring) == (rules, scoring):
        return [current]
    welcoming = [
        state
        for state in selectors.drop_in_tables(rules, scoring)
        if dropping_in.is_welcoming(state, user.pk) and any(player.bot == level for _, player in state.players)
    ]
    return [state.id for state in sorted(welcoming, key=lambda state: -len(state.staying))]


def _in_welcome_company(user: User, table_ids: list[str]) -> list[str]:
    apart = relations.kept_apart_from(user) if table_ids else set()
    shunned = Seat.objects.filter(among("user", apart), table__in=table_ids).values_list("table", flat=True)
    return [table_id for table_id in table_ids if table_id not in shunned]


def _following(old: TableState, last: TableState) -> TableState:
    """`last` is the latest table that has led on from `old`, which may be that one."""
    keeps_host = old.status != "closed" and old.host is not None
    empty = _empty(old.stake, old.rules, old.private, old.terms)
    hosting = old.hosting if keeps_host else None
    return replace(empty, drop_in=old.drop_in, hosted=old.hosted, barred=last.barred, hosting=hosting)


def _empty(stake: int, rules: str, private: bool, terms: Terms | None) -> TableState:
    return states.empty(
        table_id=unused_id(Table),
        stake=stake,
        rules=rules,
        private=private,
        terms=terms or session.new_terms(),
        next_secret=secrets.token_bytes(SECRET_BYTES),
    )


def _require_the_expert() -> None:
    """Only it plays the house's chips. It takes seconds to load when the site starts, which is worth waiting for."""
    if not connection.in_atomic_block and _may_wait.acquire(blocking=False):
        try:
            give_up_at = time.monotonic() + EXPERTS_START_SECONDS
            while heartbeats.pulse().expert == "starting" and time.monotonic() < give_up_at:
                time.sleep(0.2)
        finally:
            _may_wait.release()
    if heartbeats.pulse().expert != "ready":
        raise Refusal("unavailable", why="no_expert", retry_after=EXPERTS_START_SECONDS)


def _check_may_sit(user: User, stake: int, table_id: str | None = None) -> None:
    """The usual refusals, early and in order. The database still has the last word on a race."""
    if stake and user.is_program:
        raise Refusal("not_eligible", why="programs_play_free")
    if stake and user.is_guest:
        raise Refusal("account_required")
    if (current := selectors.table_of(user.pk)) and current != table_id:
        raise Refusal("already_seated", table=current)


def _player(user: User, rules: str) -> Player:
    if not user.is_registered:
        return Player(user.username, user.pk, avatar=user.avatar or None, program=user.is_program)
    rating = ratings.current(user.pk, rules)
    return Player(
        user.username, user.pk, rating=rating.points, provisional=rating.provisional, avatar=user.avatar or None
    )
