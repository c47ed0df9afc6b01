"""CSV files of any length, a chunk at a time."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, TypeAlias

from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone

from accounts.models import User
from ledger.models import Account, Transfer
from plumbing.db.sql import among
from plumbing.http import spreadsheets, streams
from plumbing.http.spreadsheets import text
from tables.models import Seat

Chunks: TypeAlias = Iterator[Sequence[Sequence[object]]]

CHUNK = 2_000


def balances(players: QuerySet[User]) -> Chunks:
    yield [("id", "name", "email", "balance", "held", "status", "signed up (UTC)", "last seen (UTC)")]
    held = Seat.objects.filter(user=OuterRef("pk")).values("user").annotate(total=Sum("held")).values("total")
    columns = (
        "username",
        "email",
        "wallet__balance",
        Subquery(held),
        "is_active",
        "deleted_at",
        "registered_at",
        "last_seen",
    )
    for chunk in _newest_first(players, columns):
        yield [
            (pk, text(name), text(email), balance or 0, held or 0, _status(active, deleted), *map(_time, times))
            for pk, name, email, balance, held, active, deleted, *times in chunk
        ]


def transfers(rows: QuerySet[Transfer]) -> Chunks:
    yield [("id", "at (UTC)", "kind", "from", "to", "amount", "table", "staff", "reason")]
    for chunk in _newest_first(rows, ("at", "kind", "source", "target", "amount", "table", "staff_id", "reason")):
        accounts = Account.objects.filter(among("id", {account for row in chunk for account in row[3:5]}))
        # Brackets, which no name holds, tell the house from a player called house.
        names = {
            pk: text(name) if name else f"({kind})"
            for pk, kind, name in accounts.values_list("pk", "kind", "user__username")
        }
        members = User.objects.filter(among("id", {row[7] for row in chunk if row[7]}))
        staff = {pk: text(name) for pk, name in members.values_list("pk", "username")}
        yield [
            (pk, _time(at), kind, names[source], names[target], amount, table, staff.get(staff_id), text(reason))
            for pk, at, kind, source, target, amount, table, staff_id, reason in chunk
        ]


def response(request: HttpRequest, name: str, chunks: Chunks) -> StreamingHttpResponse:
    download = streams.response(request, spreadsheets.encoded(chunks), spreadsheets.TYPE)
    download["Content-Disposition"] = f'attachment; filename="{name}-{timezone.now():%Y-%m-%d}.csv"'
    return download


def _newest_first(rows: QuerySet[Any], columns: Sequence[str | Subquery]) -> Iterator[list[Any]]:
    """Each chunk is a query of its own, so a slow download holds no cursor or snapshot open."""
    rest = rows
    while chunk := list(rest.order_by("-pk").values_list("pk", *columns)[:CHUNK]):
        yield chunk
        # As a range: against a filter's own range of ids, SQLite would test a plain bound and not seek by it.
        rest = rows.filter(pk__range=(0, chunk[-1][0] - 1))


def _time(at: datetime | None) -> str:
    return at.isoformat(" ")[:19] if at else ""


def _status(active: bool, deleted_at: datetime | None) -> str:
    return "deleted" if deleted_at else "active" if active else "suspended"
