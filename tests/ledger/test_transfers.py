import random
from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import Event

import pytest
from django.db import DatabaseError, connection, transaction
from django.db.models import Sum
from django.utils import timezone

from ledger import audit
from ledger import services as ledger
from ledger.models import Account, Transfer
from ledger.selectors import statement
from tests.support.racing import race

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db]

move = partial(ledger.transfer, kind=Transfer.Kind.ADJUSTMENT)


def balances(*accounts):
    return [Account.objects.get(pk=account.pk).balance for account in accounts]


def test_a_wallet_is_welcomed_once():
    assert [ledger.open_wallet("1").balance for _ in range(2)] == [10_000, 10_000]
    assert ledger.mint().balance == -10_000


def test_a_key_moves_chips_once_and_cannot_be_used_for_another_transfer():
    a, b = ledger.open_wallet("1"), ledger.open_wallet("2")
    assert move(key="k", source=a, target=b, amount=5) == move(key="k", source=a, target=b, amount=5)
    with pytest.raises(ledger.KeyReused):
        move(key="k", source=a, target=b, amount=6)
    assert balances(a, b) == [9_995, 10_005]


def test_a_wallet_can_be_emptied_but_not_overdrawn():
    a, b = ledger.open_wallet("1"), ledger.open_wallet("2")
    with pytest.raises(ledger.Overdraft, match="1 chips short"):
        move(key="too much", source=a, target=b, amount=10_001)
    move(key="all", source=a, target=b, amount=10_000)
    assert [(row["change"], row["balance"]) for row in statement(a.pk)] == [(-10_000, 0), (10_000, 10_000)]


@pytest.mark.parametrize("amount", [0, -1])
def test_an_amount_is_positive(amount):
    a, b = ledger.open_wallet("1"), ledger.open_wallet("2")
    with pytest.raises(DatabaseError):
        move(key="k", source=a, target=b, amount=amount)
    assert balances(a, b) == [10_000, 10_000]


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE ledger_account SET balance = -1 WHERE kind = 'wallet'",
        "UPDATE ledger_account SET balance = -1 WHERE kind = 'escrow'",
        "UPDATE ledger_transfer SET amount = 1",
        "UPDATE ledger_transfer SET reason = 'x'",
        "DELETE FROM ledger_transfer",
        {
            "sqlite": "REPLACE INTO ledger_transfer SELECT * FROM ledger_transfer",
            "postgresql": "TRUNCATE ledger_transfer CASCADE",
        },
    ],
    ids=str,
)
@pytest.mark.django_db(transaction=True)
def test_the_database_itself_refuses_an_overdraft_and_any_edit_of_a_transfer(sql):
    ledger.open_wallet("1")
    ledger.account(Account.Kind.ESCROW, "t")
    with pytest.raises(DatabaseError, match=r"no_overdraft|cannot be changed"), connection.cursor() as cursor:
        cursor.execute(sql if isinstance(sql, str) else sql[connection.vendor])


@pytest.mark.parametrize(("owned", "granted"), [(1_500, 5_500), (6_999, 1), (7_000, None), (0, 7_000)])
def test_a_refill_tops_up_to_7000(owned, granted):
    made = ledger.refill(ledger.account(Account.Kind.WALLET, "1"), owned=owned)
    assert (made and made.amount) == granted


def test_a_refill_comes_once_in_24_hours(monkeypatch):
    wallet = ledger.account(Account.Kind.WALLET, "1")
    at = ledger.refill(wallet, owned=0).at
    monkeypatch.setattr(timezone, "now", lambda: at + timedelta(hours=24, seconds=-1))
    assert ledger.refill(wallet, owned=0) is None
    monkeypatch.setattr(timezone, "now", lambda: at + timedelta(hours=24))
    assert ledger.refill(wallet, owned=0).amount == 7_000


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_during_thousands_of_concurrent_transfers_every_read_and_audit_is_right():
    wallets = [ledger.open_wallet(str(number)) for number in range(8)]
    finished = [Event() for _ in range(4)]

    def shuffle_chips(worker):
        chance = random.Random(worker)
        try:
            for number in range(600):
                source, target = chance.sample(wallets, 2)
                with suppress(ledger.Overdraft), transaction.atomic():
                    move(key=f"{worker}:{number}", source=source, target=target, amount=chance.randint(1, 3_000))
        finally:
            finished[worker].set()

    def watch(read):
        seen = []
        while not all(each.is_set() for each in finished):
            seen.append(read())
            Event().wait(0.02)
        return seen

    def total():
        return Account.objects.filter(kind="wallet").aggregate(total=Sum("balance"))["total"]

    def faults():
        with audit.snapshot():
            return tuple(audit.faults())

    *_, totals, audits = race(
        *(partial(shuffle_chips, n) for n in range(4)), partial(watch, total), partial(watch, faults)
    )
    assert (set(totals), set(audits), faults()) == ({80_000}, {()}, ())
    assert Transfer.objects.count() > 2_000
