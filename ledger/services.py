"""The only code that changes a balance."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from plumbing import dates

from .models import Account, Transfer

WELCOME_CHIPS = 10_000
REFILL_TO = 7_000  # the dearest buy-in at the lowest stake, so that a refill opens every game
REFILL_EVERY = timedelta(hours=24)


class Overdraft(Exception):
    def __init__(self, missing: int) -> None:
        super().__init__(f"{missing} chips short")
        self.missing = missing


class KeyReused(Exception):
    """A key was sent again with another transfer than the one that it made."""


def account(kind: Account.Kind, owner: str = "") -> Account:
    return Account.objects.get_or_create(kind=kind, owner=owner)[0]


def house() -> Account:
    return account(Account.Kind.HOUSE)


def mint() -> Account:
    return account(Account.Kind.MINT)


def lock(*accounts: Account) -> dict[int, int]:
    """Hold accounts until the transaction ends, and give their balances by id.

    Locks are taken in order of id. A transaction with several transfers locks all its accounts first,
    and so cannot deadlock with another.
    """
    rows = Account.objects.select_for_update(no_key=True).filter(pk__in=[each.pk for each in accounts])
    return dict(rows.order_by("pk").values_list("pk", "balance"))


@transaction.atomic
def transfer(
    *,
    key: str,
    kind: Transfer.Kind,
    source: Account,
    target: Account,
    amount: int,
    table: str = "",
    staff_id: int | None = None,
    reason: str = "",
) -> Transfer:
    """Move chips once: a key that is sent again gives back the transfer that it made."""
    balances = lock(source, target)
    if made := Transfer.objects.filter(key=key).first():
        if (made.kind, made.source_id, made.target_id, made.amount) != (kind, source.pk, target.pk, amount):
            raise KeyReused(key)
        return made

    payer = Account.objects.filter(pk=source.pk)
    if not source.may_go_negative:
        payer = payer.filter(balance__gte=amount)
    if not payer.update(balance=F("balance") - amount):
        raise Overdraft(amount - balances[source.pk])
    Account.objects.filter(pk=target.pk).update(balance=F("balance") + amount)
    return Transfer.objects.create(
        key=key,
        kind=kind,
        at=dates.now(),
        source=source,
        target=target,
        amount=amount,
        source_balance=balances[source.pk] - amount,
        target_balance=balances[target.pk] + amount,
        table=table,
        staff_id=staff_id,
        reason=reason,
    )


@transaction.atomic
def open_wallet(owner: str) -> Account:
    """The owner's wallet, which gets its welcome chips the first time."""
    wallet = account(Account.Kind.WALLET, owner)
    transfer(key=f"welcome:{owner}", kind=Transfer.Kind.WELCOME, source=mint(), target=wallet, amount=WELCOME_CHIPS)
    wallet.refresh_from_db()
    return wallet


def refill_wait(wallet: Account) -> timedelta:
    """How long until the last refill is a day old."""
    latest = wallet.incoming.filter(kind=Transfer.Kind.REFILL).order_by("-pk").values_list("at", flat=True).first()
    return max(timedelta(), latest + REFILL_EVERY - timezone.now()) if latest else timedelta()


def refill(wallet: Account, *, owned: int) -> Transfer | None:
    """Top a poor wallet up, if it is due. The caller has locked it and the mint, and counts held chips in `owned`."""
    if owned >= REFILL_TO or refill_wait(wallet):
        return None
    number = wallet.incoming.filter(kind=Transfer.Kind.REFILL).count() + 1
    key = f"refill:{wallet.owner}:{number}"
    return transfer(key=key, kind=Transfer.Kind.REFILL, source=mint(), target=wallet, amount=REFILL_TO - owned)
