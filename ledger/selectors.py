from typing import Any

from django.db.models import Case, F, Q, QuerySet, When

from .models import Transfer


def statement(wallet_id: int | None) -> QuerySet[Transfer, Any]:
    """A wallet's transfers, newest first, each with its signed `change` and the `balance` that it left."""
    received = Q(target_id=wallet_id)
    rows = Transfer.objects.filter(received | Q(source_id=wallet_id)) if wallet_id else Transfer.objects.none()
    return rows.order_by("-pk").values(
        "id",
        "at",
        "kind",
        "table",
        "reason",
        "staff_id",
        change=Case(When(received, then=F("amount")), default=-F("amount")),
        balance=Case(When(received, then=F("target_balance")), default=F("source_balance")),
    )
