"""Checks of the books against the tables. Call them inside `ledger.audit.snapshot`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import OuterRef, Subquery, Sum

from accounts.lookups import among
from ledger.models import Account, Transfer

from .engine.session import Session, buy_in
from .escrow import payout_key
from .models import FinishedDeal, Seat, Table

CHUNK = 2_000


def faults() -> Iterator[str]:
    yield from _escrow_faults()
    tables = Table.objects.filter(stake__gt=0).values_list("pk", "stake", "status", "fault", "escrow").iterator(CHUNK)
    while chunk := list(islice(tables, CHUNK)):
        yield from _table_faults(chunk)
    stray = Transfer.objects.filter(kind=Transfer.Kind.PAYOUT).exclude(source__kind=Account.Kind.ESCROW)
    for number in stray.values_list("pk", flat=True):
        yield f"transfer {number} is a payout that comes from no table's escrow"


def _escrow_faults() -> Iterator[str]:
    seats = Seat.objects.filter(table=OuterRef("owner")).values("table").annotate(total=Sum("held")).values("total")
    escrows = Account.objects.filter(kind=Account.Kind.ESCROW).annotate(held=Subquery(seats))
    for table_id, balance, held in escrows.values_list("owner", "balance", "held").iterator(CHUNK):
        if balance != (held or 0):
            yield f"escrow {table_id} holds {balance}, but its open seats' buy-ins come to {held or 0}"


def _table_faults(tables: list[tuple[str, int, str, str, int]]) -> Iterator[str]:
    here = among("table", [table_id for table_id, *_ in tables])
    house = Account.objects.filter(kind=Account.Kind.HOUSE).values_list("pk", flat=True).first()
    sessions: defaultdict[str, Session] = defaultdict(Session)
    for table_id, winner in FinishedDeal.objects.filter(here).values_list("table", "record__winner"):
        sessions[table_id] = sessions[table_id].after(winner)
    seats: defaultdict[str, list[Any]] = defaultdict(list)
    for table_id, *columns in Seat.objects.filter(here).values_list("table", "number", "bot", "user__wallet", "held"):
        seats[table_id].append(columns)
    paid: defaultdict[int | None, dict[str, tuple[int | None, int]]] = defaultdict(dict)
    transfers = Transfer.objects.filter(among("source", [escrow for *_, escrow in tables if escrow]))
    for kind, escrow, key, target, amount in transfers.values_list("kind", "source", "key", "target", "amount"):
        if kind == Transfer.Kind.PAYOUT:
            paid[escrow][key] = (target, amount)

    for table_id, stake, status, fault, escrow_id in tables:
        settled, payouts = status == "settled", paid[escrow_id]
        for seat, bot, wallet, held in seats[table_id]:
            if held != (0 if settled else buy_in(stake)):
                yield f"seat {seat} at {status} table {table_id} holds a buy-in of {held}"
            owed = buy_in(stake) + sessions[table_id].net(seat, stake) if settled and not fault else 0
            backer = house if bot else wallet
            receiver, amount = payouts.pop(payout_key(table_id, seat), (backer, 0))
            if amount != owed:
                yield f"the payout to seat {seat} at table {table_id} is {amount}, but its record gives {owed}"
            if receiver != backer:
                yield f"the payout to seat {seat} at table {table_id} went to another's account"
        for key in payouts:
            yield f"the payout {key} from table {table_id} matches no seat"
