"""Checks of the books against the tables. Call them inside `ledger.audit.snapshot`."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice, pairwise
from typing import Any

from django.db.models import OuterRef, Subquery, Sum

from ledger.models import Account, Transfer
from plumbing.db.sql import among
from tables.engine import scoring
from tables.engine.deal import IllegalMove
from tables.engine.rules import RULE_SETS
from tables.models import FinishedDeal, Seat, Table
from tables.state import terms_in

from . import records
from .escrow import payout_key

CHUNK = 2_000
REPLAY_CHUNK = 100


def faults(replay_since: datetime | None = None) -> Iterator[str]:
    """Replaying takes most of the time, so it may be kept to the tables that ended after a time."""
    yield from _escrow_faults()
    paid = Table.objects.filter(stake__gt=0)
    tables = paid.values_list("pk", "stake", "buy_in_stakes", "status", "fault", "escrow").iterator(CHUNK)
    while chunk := list(islice(tables, CHUNK)):
        yield from _table_faults(chunk)
    ended = paid.filter(ended_at__gt=replay_since) if replay_since else paid
    replayed = ended.filter(fault="").values_list("pk", "rules", "state").iterator(REPLAY_CHUNK)
    while sessions := list(islice(replayed, REPLAY_CHUNK)):
        yield from _replay_faults(sessions)
    stray = Transfer.objects.filter(kind=Transfer.Kind.PAYOUT).exclude(source__kind=Account.Kind.ESCROW)
    for number in stray.values_list("pk", flat=True):
        yield f"transfer {number} is a payout that comes from no table's escrow"


def _escrow_faults() -> Iterator[str]:
    seats = Seat.objects.filter(table=OuterRef("owner")).values("table").annotate(total=Sum("held")).values("total")
    escrows = Account.objects.filter(kind=Account.Kind.ESCROW).annotate(held=Subquery(seats))
    for table_id, balance, held in escrows.values_list("owner", "balance", "held").iterator(CHUNK):
        if balance != (held or 0):
            yield f"escrow {table_id} holds {balance}, but its open seats' buy-ins come to {held or 0}"


def _table_faults(tables: list[tuple[str, int, int, str, str, int]]) -> Iterator[str]:
    here = among("table", [table_id for table_id, *_ in tables])
    house = Account.objects.filter(kind=Account.Kind.HOUSE).values_list("pk", flat=True).first()
    payments: defaultdict[str, list[scoring.Payment]] = defaultdict(list)
    for table_id, winner, stored in FinishedDeal.objects.filter(here).values_list(
        "table", "winner", "record__payments"
    ):
        try:
            paid_then = records.payments_in({"winner": winner, "instant_win": None, "payments": stored})
            scoring.points(paid_then, winner)
        except (LookupError, TypeError):
            yield f"a deal at table {table_id} has payments that cannot be read"
        else:
            payments[table_id] += paid_then
    seats: defaultdict[str, list[Any]] = defaultdict(list)
    for table_id, *columns in Seat.objects.filter(here).values_list("table", "number", "bot", "user__wallet", "held"):
        seats[table_id].append(columns)
    paid: defaultdict[int | None, dict[str, tuple[int | None, int]]] = defaultdict(dict)
    transfers = Transfer.objects.filter(among("source", [escrow for *_, escrow in tables if escrow]))
    for kind, escrow, key, target, amount in transfers.values_list("kind", "source", "key", "target", "amount"):
        if kind == Transfer.Kind.PAYOUT:
            paid[escrow][key] = (target, amount)

    for table_id, stake, buy_in, status, fault, escrow_id in tables:
        settled, payouts = status == "settled", paid[escrow_id]
        for seat, bot, wallet, held in seats[table_id]:
            if held != (0 if settled else stake * buy_in):
                yield f"seat {seat} at {status} table {table_id} holds a buy-in of {held}"
            owed = stake * (buy_in + scoring.points(payments[table_id], seat)) if settled and not fault else 0
            backer = house if bot else wallet
            receiver, amount = payouts.pop(payout_key(table_id, seat), (backer, 0))
            if amount != owed:
                yield f"the payout to seat {seat} at table {table_id} is {amount}, but its record gives {owed}"
            if receiver != backer:
                yield f"the payout to seat {seat} at table {table_id} went to another's account"
        for key in payouts:
            yield f"the payout {key} from table {table_id} matches no seat"


def _replay_faults(tables: list[tuple[str, str, str]]) -> Iterator[str]:
    deals: defaultdict[str, list[records.Json]] = defaultdict(list)
    here = FinishedDeal.objects.filter(among("table", [table_id for table_id, *_ in tables]))
    for table_id, record in here.order_by("table", "number").values_list("table", "record"):
        deals[table_id].append(record)
    for table_id, rules, state in tables:
        earlier: list[scoring.Payments] = []
        for number, (before, record) in enumerate(pairwise([None, *deals[table_id]]), 1):
            assert record is not None
            deal = f"deal {number} at table {table_id}"
            try:
                terms, stored = terms_in(state), records.payments_in(record)
                played = RULE_SETS[rules].under(terms)
                end = records.replay(played, record, before)[-1]
                owed = () if end.winner is None else scoring.at_table(played, end, earlier=earlier, buy_in=terms.buy_in)
            except (IllegalMove, LookupError, TypeError, ValueError, StopIteration) as error:
                yield f"{deal} cannot be replayed: {error!r}"
                continue
            earlier.append(owed)
            if (record["winner"], stored) != (end.winner, owed):
                kept, found = _in_words(record["winner"], stored), _in_words(end.winner, owed)
                yield f"{deal} is stored as {kept}, but its record gives {found}"


def _in_words(winner: int | None, paid: scoring.Payments) -> str:
    return f"winner {winner} ({', '.join(f'{each.payer} pays {each.payee}: {each.points}' for each in paid)})"
