"""What is done to a player across the apps."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.db.models import F, Q, QuerySet

from accounts.auth import programs
from accounts.models import User
from accounts.services import anonymise
from accounts.social import relations
from gatherings import people as gatherings
from ledger.models import Transfer
from ledger.selectors import statement
from ledger.services import REFILL_TO
from plumbing.db.batches import delete_in_batches
from practice import progress
from tables import selectors, services
from tables.models import Seat
from tables.ranking import ratings
from tables.storage import renaming
from tables.web.labels import PaymentLine, payment_lines

from .models import Invitation
from .refills import refill_offer


def me(user: User | None) -> dict[str, Any]:
    holdings = selectors.holdings(user)
    known = {"name": user and user.username, "guest": bool(user and user.is_guest), **holdings._asdict()}
    if user and user.is_program:
        known["program"] = True
    if offer := refill_offer(user, holdings):
        known["refill"] = REFILL_TO - holdings.balance - holdings.held
        known["refill_in_ms"] = offer.wait // timedelta(milliseconds=1)
    return known


def delete(user: User) -> None:
    for program in programs.owned_by(user):
        delete(program)
    services.leave_any_table(user)
    gatherings.forget(user)
    # Histories first, a little at a time: after a crash the person can still sign in and ask again.
    ratings.forget_history(user)
    progress.forget(user)
    delete_in_batches(user.chat_lines.all())
    with transaction.atomic():
        anonymise(user)
        ratings.forget(user)
        user.chat_lines.all().delete()
        Invitation.objects.filter(Q(sender=user) | Q(to=user)).delete()
        renaming.begin(user.pk)  # so that the name goes from every table even after a crash
    services.show_new_name(user)


def own_data(user: User) -> dict[str, Any]:
    seats = Seat.objects.filter(user=user).order_by("pk")
    return {
        **me(user),
        "emails": list(EmailAddress.objects.filter(user=user).values("email", "verified")) or [{"email": user.email}],
        "former_names": list(user.former_names.values_list("name", flat=True)),
        "avatar": user.shown_avatar,
        "sanctions": {"mute": user.mute_reason, "name": user.rename_reason, "boards": user.off_boards_reason},
        "signs_in_through": list(SocialAccount.objects.filter(user=user).values("provider", "uid")),
        "hides_presence": user.hides_presence,
        "following": _names(relations.of_kind(user.pk, relations.FOLLOW)),
        "blocked": _names(relations.of_kind(user.pk, relations.BLOCK)),
        "programs": _names(programs.owned_by(user)),
        "registered_at": user.registered_at,
        "last_seen": user.last_seen,
        "statement": [statement_line(row) for row in statement(user.wallet_id)],
        "ratings": [
            {
                **{field: getattr(rating, field) for field in ("rules", "points", "sessions", "opponents")},
                "history": list(rating.changes.order_by("pk").values("table", "points", at=F("table__ended_at"))),
            }
            for rating in user.ratings.all()
        ],
        "chat": list(user.chat_lines.values("table", "at", "text")),
        "gatherings": gatherings.own_data(user),
        **progress.own_data(user),
        "sessions": list(
            seats.values(
                *("table", "number", "deals", "wins", "points", "net"),
                stake=F("table__stake"),
                rules=F("table__rules"),
                scoring=F("table__scoring"),
                size=F("table__size"),
                opened_at=F("table__created_at"),
                ended_at=F("table__ended_at"),
            )
        ),
    }


def explained(user: User, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Rows of a statement with their labels, and each session's result and payments on its last row."""
    nets = selectors.nets(user, {row["table"] for row in rows})
    played = selectors.played(user, nets)

    def result(row: dict[str, Any]) -> int | None:
        net = nets.get(row["table"])
        # A seat that lost its whole buy-in has no payout.
        return net if row["kind"] == Transfer.Kind.PAYOUT or net == row["change"] < 0 else None

    def explanation(row: dict[str, Any]) -> dict[str, Any]:
        net = result(row)
        payments = _own_payments(played[row["table"]]) if net is not None and row["table"] in played else []
        return {"label": Transfer.Kind(row["kind"]).label, "result": net, "payments": payments}

    return [row | explanation(row) for row in rows]


def _names(users: QuerySet[User]) -> list[str]:
    return list(users.values_list("username", flat=True))


def _own_payments(session: selectors.Played) -> list[tuple[int, PaymentLine, int]]:
    """Each with its deal's number, and the change that it made to the player's chips."""
    state, seat, names = session
    return [
        (number, line, line.amount if payment.payee == seat else -line.amount)
        for number, paid in enumerate(state.payments_by_deal, 1)
        for payment, line in zip(paid, payment_lines(paid, names, state.stake), strict=True)
        if seat in (payment.payer, payment.payee)
    ]


def statement_line(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "at": row["at"],
        "kind": row["kind"],
        "amount": row["change"],
        "balance": row["balance"],
        "table": row["table"] or None,
        "reason": row["reason"] or None,
    }
