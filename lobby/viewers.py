"""What the lobby must know of those who look at it, read for thousands at once."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Case, OuterRef, QuerySet, Subquery, Sum, When
from django.utils import timezone

from accounts.models import User
from ledger import services as ledger
from ledger.models import Transfer
from players.refills import RefillOffer
from plumbing.db.sql import among
from tables.models import Seat


class Viewer(NamedTuple):
    """The defaults are a stranger's."""

    balance: int | None = None  # only a registered player has one
    table: str | None = None
    refill: "Refill | None" = None

    @property
    def refill_due(self) -> bool:
        return self.refill is not None and not self.refill.wait


class Refill(NamedTuple):
    """A `RefillOffer` that stays equal from one second to the next."""

    wait: bool
    at: datetime | None


def read(user_ids: Collection[int]) -> dict[int, Viewer]:
    if not user_ids:
        return {}
    seats = Seat.objects.filter(user=OuterRef("pk"))
    held = seats.values("user").annotate(chips=Sum("held")).values("chips")
    refills = Transfer.objects.filter(target=OuterRef("wallet"), kind=Transfer.Kind.REFILL).order_by("-pk")

    def if_poor(rows: QuerySet[Any, Any]) -> Case:
        return Case(When(wallet__balance__lt=ledger.REFILL_TO, then=Subquery(rows)))

    table = Subquery(seats.filter(occupied=True).values("table"))
    columns = ("pk", "wallet__balance", table, if_poor(held), if_poor(refills.values("at")[:1]))
    rows = User.objects.filter(among("id", user_ids)).values_list(*columns)
    return {pk: Viewer(balance, table, _refill(balance, held, at)) for pk, balance, table, held, at in rows}


def _refill(balance: int | None, held: int | None, last_at: datetime | None) -> Refill | None:
    if balance is None or balance + (held or 0) >= ledger.REFILL_TO:
        return None
    wait = last_at + ledger.REFILL_EVERY - timezone.now() if last_at else timedelta()
    return Refill(True, RefillOffer(wait).at) if wait > timedelta() else Refill(False, None)
