"""Checks of the books against themselves."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from .models import Account, Transfer

CHUNK = 5_000


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database at one instant, and no writer waits for it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # atomic() would begin IMMEDIATE, and so hold the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def faults() -> Iterator[str]:
    """Recompute every balance from the transfers. Call it inside `snapshot`."""
    balances: defaultdict[int, int] = defaultdict(int)
    misstated: set[int] = set()
    transfers = Transfer.objects.order_by("pk").values_list(
        "pk", "source_id", "target_id", "amount", "source_balance", "target_balance"
    )
    for number, source, target, amount, source_after, target_after in transfers.iterator(CHUNK):
        for account_id, change, stated in ((source, -amount, source_after), (target, amount, target_after)):
            balances[account_id] += change
            # One wrong row puts all of an account's later ones out, so only the first is named.
            if balances[account_id] != stated and account_id not in misstated:
                misstated.add(account_id)
                yield f"transfer {number} states a balance of {stated}, but left {balances[account_id]}"

    total = 0
    for account in Account.objects.iterator(CHUNK):
        total += account.balance
        if account.balance != (computed := balances.get(account.pk, 0)):
            yield f"{account} holds {account.balance}, but its transfers come to {computed}"
        if account.balance < 0 and not account.may_go_negative:
            yield f"{account} is negative: {account.balance}"
    if total:
        yield f"the total of all balances is {total}, not zero"
