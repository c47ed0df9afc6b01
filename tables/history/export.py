"""A player's finished deals at public tables, newest first, in bounded memory."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.json import Encoder

from accounts.models import User
from tables import selectors
from tables.models import FinishedDeal
from tables.web import serializers

IDS_AT_ONCE = 20_000
DEALS_AT_ONCE = 100


def lines(
    user: User, *, since: datetime | None = None, until: datetime | None = None, limit: int | None = None
) -> Iterator[bytes]:
    """JSON Lines, some at a time. Each part is a query of its own, so a slow reader holds no snapshot open."""
    left = limit
    for ids in _ids(user, since, until):
        deals = _standing_alone(user, ids)[:left]
        yield Encoder().encode_lines(deals)
        if left is not None and not (left := left - len(deals)):
            return


def _ids(user: User, since: datetime | None, until: datetime | None) -> Iterator[list[int]]:
    """Deals are stored as they end, so their ids are in order of time."""
    deals = FinishedDeal.objects.filter(table__seats__user=user, table__private=False).alias(at=selectors.ENDED_AT)
    bounds = {"at__gte": since, "at__lt": until}
    rest = deals = deals.filter(**{bound: at for bound, at in bounds.items() if at})
    while ids := list(rest.order_by("-pk").values_list("pk", flat=True)[:IDS_AT_ONCE]):
        yield from (ids[start : start + DEALS_AT_ONCE] for start in range(0, len(ids), DEALS_AT_ONCE))
        rest = deals.filter(pk__lt=ids[-1])


def _standing_alone(user: User, ids: list[int]) -> list[serializers.Json]:
    records = selectors.records_of(FinishedDeal.objects.filter(pk__in=ids).order_by("-pk"))
    played = selectors.played(user, {table for table, _ in records})
    found = []
    for table, record in records:
        if table in played:
            state, seat, names = played[table]
            # A deal that a bot began, before they took its seat, is not theirs.
            if record["number"] > state.player(seat).deals_missed:
                found.append({"table": table, **serializers.about(state), "names": names, **record})
    return found
