"""What is done to a player across the apps."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from allauth.account.models import EmailAddress
from django.db import transaction

from accounts.models import User
from accounts.services import anonymise, name_once_deleted
from ledger import services as ledger
from ledger.models import Transfer
from ledger.selectors import statement
from tables import selectors, services
from tables.models import Seat
from tables.ranking import ratings
from tables.steps import Refusal


def me(user: User | None) -> dict[str, Any]:
    standing = selectors.standing(user)
    return {"name": user and user.username, "guest": bool(user and user.is_guest), **standing._asdict()}


def may_refill(user: User, standing: selectors.Standing) -> bool:
    poor = standing.balance + standing.held < ledger.REFILL_BELOW
    return poor and user.wallet is not None and not ledger.refill_wait(user.wallet)


@transaction.atomic
def refill(user: User) -> None:
    if user.wallet is None:
        raise Refusal("account_required")
    ledger.lock(user.wallet, ledger.mint())
    standing = selectors.standing(user)
    if ledger.refill(user.wallet, owned=standing.balance + standing.held) is None:
        raise Refusal("not_eligible", why="no_refill")


def leave_any_table(user: User) -> None:
    if table_id := selectors.table_of(user.pk):
        with suppress(Refusal):
            services.leave(user, table_id)


def delete(user: User) -> None:
    leave_any_table(user)
    user.username = name_once_deleted(user)
    # Tables first, each in a transaction of its own: after a crash the person can still sign in and ask again.
    services.show_new_name(user)
    with transaction.atomic():
        anonymise(user)
        ratings.forget(user)
        user.chat_lines.all().delete()


def own_data(user: User) -> dict[str, Any]:
    seats = Seat.objects.filter(user=user).order_by("pk")
    return {
        **me(user),
        "emails": list(EmailAddress.objects.filter(user=user).values("email", "verified")) or [{"email": user.email}],
        "registered_at": user.registered_at,
        "last_seen": user.last_seen,
        "statement": [statement_line(row) for row in statement(user.wallet_id)],
        "ratings": list(user.ratings.values("rules", "points", "sessions")),
        "chat": list(user.chat_lines.values("table", "at", "text")),
        "sessions": list(
            seats.values("table", "table__stake", "table__rules", "table__created_at", "number", "deals", "wins", "net")
        ),
    }


def explained(user: User, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Rows of a statement with their labels, and each session's result on its last row."""
    nets = selectors.nets(user, {row["table"] for row in rows})

    def result(row: dict[str, Any]) -> int | None:
        net = nets.get(row["table"])
        # A seat that lost its whole buy-in has no payout.
        return net if row["kind"] == Transfer.Kind.PAYOUT or net == row["change"] < 0 else None

    return [row | {"label": Transfer.Kind(row["kind"]).label, "result": result(row)} for row in rows]


def statement_line(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "at": row["at"],
        "kind": row["kind"],
        "amount": row["change"],
        "balance": row["balance"],
        "table": row["table"] or None,
        "reason": row["reason"] or None,
    }
