"""What a player has done, over all their settled sessions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Q, QuerySet, Sum

from accounts.models import User
from tables import selectors
from tables.models import Seat

# Sessions that go by points have them, and the others have wins.
_AGAINST = """
    SELECT SIGN(COALESCE(own.points, own.wins) - COALESCE(other.points, other.wins)), COUNT(*)
    FROM tables_seat own JOIN tables_seat other ON other.table_id = own.table_id AND other.user_id = %s
    WHERE own.user_id = %s AND own.deals > 0 AND other.deals > 0 GROUP BY 1
"""


class Totals(NamedTuple):
    sessions: int = 0
    sessions_won: int = 0
    deals_played: int = 0
    deals_won: int = 0


class Record(NamedTuple):
    ahead: int
    level: int
    behind: int


class Session(NamedTuple):
    seat: Seat
    opponents: list[tuple[str, bool]]  # a name, and whether it is a program's
    rating_change: int | None


def seats(user: User, *, public_only: bool) -> QuerySet[Seat]:
    return selectors.history(user).filter(public=True) if public_only else selectors.history(user)


def totals(user: User, *, public_only: bool) -> dict[str, Totals]:
    """Programs count as bots."""
    found = totals_by(seats(user, public_only=public_only), "with_people")
    return {"people": found.get(True, Totals()), "bots": found.get(False, Totals())}


def totals_by(some: QuerySet[Seat], column: str) -> dict[Any, Totals]:
    sums = (Count("*"), Count("won", filter=Q(won=True)), Sum("deals"), Sum("wins"))
    groups = some.order_by().values(column).annotate(**dict(zip(Totals._fields, sums, strict=True)))
    return {group: Totals(*figures) for group, *figures in groups.values_list(column, *Totals._fields)}


def record(viewer: User, other: User) -> Record:
    """How often the viewer finished a session ahead of the other, at any table where both sat."""
    with connection.cursor() as cursor:
        cursor.execute(_AGAINST, [other.pk, viewer.pk])
        counts = {int(sign): count for sign, count in cursor.fetchall()}
    return Record(*(counts.get(sign, 0) for sign in (1, 0, -1)))


def sessions(user: User, own_seats: Sequence[Seat]) -> list[Session]:
    played = selectors.played(user, [seat.table_id for seat in own_seats])

    def described(seat: Seat) -> Session:
        if seat.table_id not in played:  # its state cannot be read
            return Session(seat, [], None)
        state, _, names = played[seat.table_id]
        others = [(names[number], each.program) for number, each in state.players if number != seat.number]
        return Session(seat, others, state.rating_changes[seat.number] if state.rating_changes else None)

    return [described(seat) for seat in own_seats]
