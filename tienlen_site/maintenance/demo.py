"""A month of made-up play, through the real services, so that a new site has something to look at."""

import random
import secrets
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management import CommandError
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts import names
from accounts.models import User
from accounts.services import mark_seen
from plumbing import dates
from staff import flows
from tables import selectors, services
from tables.bots import baseline, levels
from tables.engine.cards import SEATS
from tables.engine.deal import Move
from tables.engine.games import GAMES
from tables.engine.session import new_terms
from tables.engine.shuffle import SECRET_BYTES
from tables.engine.terms import Terms
from tables.engine.view import seat_view
from tables.models import Seat, Table
from tables.state import TableState
from tables.steps import Moment, play
from tables.storage import store

from . import audit

NAMES = (
    "Nguyễn Văn An", "Trần Thị Bích", "Lê Minh Đức", "Phạm Thu Hà", "Hoàng Gia Huy", "Võ Ngọc Lan", "Đặng Quốc Việt",
    "Bùi Khánh Linh", "Đỗ Hữu Phước", "Hồ Mỹ Duyên", "Ngô Thành Tâm", "Dương Hải Yến", "Lý Công Sơn", "Sam Carter",
    "Vũ Thảo Nhi", "kevin.tran", "Phan Anh Tuấn", "Marie Dupont", "Trịnh Bảo Châu", "heo_co", "Mai Xuân Trường",
    "tu_quy_2", "Cao Thùy Dung", "Tạ Quang Khải",
)  # fmt: skip
DUMPER = "an_nick_phu"
DAYS = 30
SIZES = (4, 4, 4, 4, 4, 4, 3, 2)
STAKES = (0, 100, 100, 100, 1_000)


def fill(clock: dates.Clock = timezone.now) -> tuple[int, int]:
    """Returns how many players and sessions there are. Staff take no part. After an interruption it goes on."""
    here = User.objects.filter(wallet__isnull=False, is_staff=False)
    own = here.filter(email__in=map(_address, (*NAMES, DUMPER)), password__startswith=UNUSABLE_PASSWORD_PREFIX)
    if here.exclude(pk__in=own).exists() or Seat.objects.filter(user__in=own, user__username=DUMPER).exists():
        raise CommandError("This site has players. The demo is for an empty one: set TIENLEN_DATA_DIR to a new folder.")
    chance = random.Random(3)
    free = [name for name in NAMES if not User.objects.named(name).exclude(pk__in=own).exists()]
    signing_up_on = [0] * SEATS + [chance.randrange(DAYS) for _ in free[SEATS:]]
    players: list[User] = []
    demos = Table.objects.filter(pk__in=Seat.objects.filter(user__in=own).values("table"))
    played_until = demos.aggregate(at=Max("created_at"))["at"]
    for day in range(DAYS):
        ago = timedelta(days=DAYS - 1 - day, hours=1)
        with dates.by(_earlier(clock, ago)):
            players += [_sign_up(name) for name, on in zip(free, signing_up_on, strict=True) if on == day]
        if played_until and clock() - ago < played_until + timedelta(hours=12):
            continue
        for number in range(1, chance.randint(1, 2 + day // 12) + 1):
            with dates.by(_earlier(clock, ago - timedelta(minutes=10 * number))):
                game = chance.choice(list(GAMES.values()))
                terms = new_terms(game.scoring, chance.choice(SIZES))
                _session(*_choose_table(players, terms, chance), rules=game.rules, terms=terms)

    # A thrown session with a fresh account in it, for the report of chip flows to show.
    with dates.by(clock):
        dumper, richest = _sign_up(DUMPER), sorted(players, key=lambda player: -selectors.holdings(player).balance)
        _session([dumper, *richest[: SEATS - 1]], 1_000, rules="standard", terms=new_terms(), thrown_to=richest[0])
    flows.forget()
    audit.run_and_keep()
    return own.count(), demos.count()


def _sign_up(name: str) -> User:
    return User.objects.named(name).first() or User.objects.create_user(name, _address(name), password=None)


def _address(name: str) -> str:
    return f"{names.plain(name).replace(' ', '.')}@example.org"


def _choose_table(players: Sequence[User], terms: Terms, chance: random.Random) -> tuple[list[User], int]:
    stake = chance.choice(STAKES)
    able = [player for player in players if selectors.holdings(player).balance >= stake * terms.buy_in]
    if len(able) < terms.size:
        stake, able = 0, list(players)
    with_bots = chance.random() < 0.25 and services.bots_allowed(stake)
    return chance.sample(able, terms.size // 2 if with_bots else terms.size), stake


@transaction.atomic  # so that a running site's clock never sees it unfinished
def _session(people: Sequence[User], stake: int, *, rules: str, terms: Terms, thrown_to: User | None = None) -> None:
    state = services.create(people[0], stake=stake, rules=rules, private=False, terms=terms)
    for person in people[1:]:
        state = services.join(person, state.id)
    if len(people) < terms.size:
        state = services.call_bots(people[0], state.id, levels.BASELINE)
    while state.status == "playing":
        state = store.change(state.id, partial(_whole_deal, thrown_to=thrown_to))
    services.settle(state.id)
    mark_seen([person.pk for person in people])


def _whole_deal(state: TableState, moment: Moment, *, thrown_to: User | None) -> TableState:
    """One step and not one a move, which keeps the transaction short."""
    state = play.start_deal(state, moment, next_secret=secrets.token_bytes(SECRET_BYTES))
    while state.turn and state.deal and state.mover is not None:
        player = state.player(state.mover)
        holds_back = thrown_to and player.user != thrown_to.pk and state.deal.top
        cards = 0 if holds_back else baseline.choose(seat_view(state.rule_set, state.deal, state.mover))
        move = Move(state.mover, cards, "bot" if player.bot else "player")
        state = play.act(state, moment, turn=state.turn.id, move=move)
    return state


def _earlier(clock: dates.Clock, by: timedelta) -> dates.Clock:
    """A transfer cannot be dated afterwards, so it is made in the past."""
    return lambda: clock() - by
