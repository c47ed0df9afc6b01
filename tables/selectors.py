from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Avg, Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import User
from plumbing.db import sql

from . import timing
from .engine.games import Game
from .engine.scoring_systems import WINNER
from .engine.session import STAKES, new_terms
from .models import OPEN, SET_ASIDE, FinishedDeal, Rating, Seat, Table
from .state import TableState
from .storage.records import complete
from .storage.store import readable

REMATCH_WITHIN = timedelta(minutes=10)
DROP_INS_TRIED = 50
LEFT_TRIED = 5  # a preset table's seat is not occupied either
PUT_DOWN_MS = 24 * 3_600_000
TURN_OVERDUE_MS = 10_000
PAYOUT_OVERDUE = timedelta(seconds=30)
ENDED_AT = Coalesce("ended_at", "table__ended_at")  # of a deal

_HOLDINGS = """
    SELECT (SELECT balance FROM ledger_account WHERE id = %s),
           (SELECT SUM(held) FROM tables_seat WHERE user_id = %s),
           (SELECT table_id FROM tables_seat WHERE user_id = %s AND occupied)
"""


class Holdings(NamedTuple):
    balance: int = 0
    held: int = 0
    table: str | None = None


class Tier(NamedTuple):
    stake: int
    buy_in: int
    players: int
    open_tables: int


class Played(NamedTuple):
    state: TableState
    seat: int
    names: list[str]  # as they are now


def table_of(user_id: int) -> str | None:
    seats = sql.execute("SELECT table_id FROM tables_seat WHERE user_id = %s AND occupied", user_id)
    return seats[0][0] if seats else None


def table_just_ended(user_id: int) -> str | None:
    """One at which a user may yet want a rematch."""
    seats = Seat.objects.filter(user=user_id, table__ended_at__gt=timezone.now() - REMATCH_WITHIN)
    return seats.order_by("-pk").values_list("table", flat=True).first()


def seat_played(user_id: int | None, table_id: str) -> int | None:
    """The seat whose result is a user's, even if they left it."""
    return (
        Seat.objects.filter(table=table_id, user=user_id).values_list("number", flat=True).first() if user_id else None
    )


def holdings(user: User | None) -> Holdings:
    """Read in one query, so that a buy-in or a payout in flight is counted exactly once."""
    if user is None:
        return Holdings()
    [(balance, held, table)] = sql.execute(_HOLDINGS, user.wallet_id, user.pk, user.pk)
    return Holdings(balance or 0, held or 0, table)


def open_tables(
    *,
    stake: int | None = None,
    status: str | None = None,
    rules: str | None = None,
    scoring: str | None = None,
    size: int | None = None,
) -> QuerySet[Table]:
    """Public tables that can be joined or watched: waiting ones first, then the newest. None is any."""
    wanted = {"stake": stake, "status": status, "rules": rules, "scoring": scoring, "size": size}
    filters = {column: value for column, value in wanted.items() if value is not None}
    return Table.objects.filter(private=False, status__in=OPEN, **filters).order_by("-status", "-created_at", "pk")


def quick_tables(stake: int, rules: str, scoring: str = WINNER.name) -> list[str]:
    """Waiting tables that quick play made, fullest first."""
    tables = Table.objects.filter(status="waiting", quick=True, stake=stake, rules=rules, scoring=scoring)
    return list(tables.annotate(taken=Count("seats")).order_by("-taken", "created_at").values_list("pk", flat=True))


def drop_in_tables(rules: str, scoring: str) -> Iterator[TableState]:
    """Started tables at which a bot has a seat that a person may take: a few of the newest."""
    tables = Table.objects.filter(status="playing", stake=0, drop_in=True, rules=rules, scoring=scoring)
    with_a_bot = tables.filter(Exists(Seat.objects.filter(table=OuterRef("pk")).exclude(bot="")))
    return readable(with_a_bot.order_by("-created_at").values_list("state", flat=True)[:DROP_INS_TRIED])


def strongest_table() -> str | None:
    """The public one in play whose rated people have the best mean rating, and then that with most people."""
    rating = Rating.objects.filter(user=OuterRef("user"), rules=OuterRef("table__rules")).values("points")
    live = Table.objects.filter(status="playing", private=False).values("pk")
    tables = Seat.objects.filter(table__in=live, occupied=True, bot="").values("table")
    weighed = tables.annotate(strength=Avg(Subquery(rating), default=0), people=Count("pk"))
    return weighed.order_by("-strength", "-people", "table").values_list("table", flat=True).first()


def table_left(user_id: int) -> str | None:
    """The latest that a user left and that is still in play, unless they may not return to it."""
    seats = Seat.objects.filter(user=user_id, occupied=False, table__status="playing")
    latest = readable(seats.order_by("-pk").values_list("table__state", flat=True)[:LEFT_TRIED])
    return next(
        (state.id for state in latest if user_id not in state.barred and state.seat_left_by(user_id) is not None), None
    )


def put_down() -> QuerySet[Table]:
    """Preset tables that wait for days, with nobody at them. There may be far more of these than of live ones."""
    far_off = Table.objects.filter(status="playing", stake=0, due_at__gt=timing.now_ms() + PUT_DOWN_MS)
    return far_off.filter(~Exists(Seat.objects.filter(table=OuterRef("pk"), occupied=True)))


def attended_tables() -> QuerySet[Table]:
    """For counting. It leaves out those that are put down."""
    return Table.objects.filter(status__in=OPEN).exclude(due_at__gt=timing.now_ms() + PUT_DOWN_MS)


def tiers(game: Game) -> list[Tier]:
    """Each stake of a game, with how many people play at it and how many public tables wait."""
    tables = attended_tables().filter(rules=game.rules, scoring=game.scoring)
    counted = tables.values_list("stake").annotate(
        players=Count("seats", filter=Q(seats__occupied=True, seats__bot="")),
        waiting=Count("pk", filter=Q(status="waiting", private=False), distinct=True),
    )
    crowds = {stake: crowd for stake, *crowd in counted}
    return [Tier(stake, stake * new_terms(game.scoring).buy_in, *crowds.get(stake, (0, 0))) for stake in STAKES]


def overdue_turns() -> QuerySet[Table]:
    """Open tables at which the clock should long since have acted."""
    return Table.objects.filter(due_at__lt=timing.now_ms() - TURN_OVERDUE_MS).exclude(status="finished")


def overdue_payouts() -> QuerySet[Table]:
    return Table.objects.filter(status__in=("finished", SET_ASIDE), ended_at__lt=timezone.now() - PAYOUT_OVERDUE)


def records(table_id: str) -> list[dict[str, Any]]:
    """A deal from before its own end was kept has its session's, if that has ended."""
    return [record for _, record in records_of(FinishedDeal.objects.filter(table=table_id).order_by("number"))]


def records_of(deals: QuerySet[FinishedDeal]) -> list[tuple[str, dict[str, Any]]]:
    """Each with its table's id."""
    stored = deals.values_list("table", "record", ENDED_AT)
    return [(table, complete(record) | {"ended_at": at and at.isoformat()}) for table, record, at in stored]


def nets(user: User, table_ids: Collection[str]) -> dict[str, int]:
    """What a user won or lost at each of these tables that has been settled."""
    return dict(Seat.objects.filter(user=user, table__in=table_ids, deals__gt=0).values_list("table", "net"))


def played(user: User, table_ids: Collection[str]) -> dict[str, Played]:
    """A user's part in each of these started tables, where its state can be read."""
    seats = Seat.objects.filter(table__in=table_ids, user__isnull=False)
    rows = list(seats.values_list("table", "number", "user", "user__username"))
    names = {(table, seat): name for table, seat, _, name in rows}
    own = {table: seat for table, seat, user_id, _ in rows if user_id == user.pk}
    return {
        state.id: Played(state, own[state.id], [names.get((state.id, seat), each.name) for seat, each in state.players])
        for state in readable(Table.objects.filter(pk__in=own).values_list("state", flat=True))
    }


def history(user: User) -> QuerySet[Seat]:
    """A user's settled sessions, newest first."""
    seats = Seat.objects.filter(user=user, deals__gt=0).select_related("table").defer("table__state")
    return seats.order_by("-pk")


def totals(user: User) -> dict[str, int]:
    return history(user).aggregate(
        sessions=Count("pk"),
        sessions_won=Count("pk", filter=Q(won=True)),
        deals_played=Sum("deals", default=0),
        deals_won=Sum("wins", default=0),
        chips_won=Sum("net", default=0),
    )
