from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

REASON_LENGTH = 200


class Account(models.Model):
    class Kind(models.TextChoices):
        WALLET = "wallet"
        ESCROW = "escrow"
        HOUSE = "house"
        MINT = "mint"

    kind = models.CharField(max_length=10, choices=Kind)
    owner = models.CharField(max_length=32, blank=True, help_text="A wallet's user id, or an escrow's table id.")
    balance = models.BigIntegerField(default=0, editable=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["kind", "owner"], name="one_account_an_owner"),
            models.CheckConstraint(condition=Q(balance__gte=0) | Q(kind__in=["house", "mint"]), name="no_overdraft"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.owner}".strip()

    @property
    def may_go_negative(self) -> bool:
        return self.kind in (self.Kind.HOUSE, self.Kind.MINT)


class Transfer(models.Model):
    """One movement of chips. Triggers refuse every UPDATE and DELETE of these rows."""

    class Kind(models.TextChoices):
        WELCOME = "welcome", _("Welcome chips")
        REFILL = "refill", _("Refill")
        BUY_IN = "buy_in", _("Buy-in")
        REFUND = "refund", _("Buy-in returned")
        PAYOUT = "payout", _("Payout")
        ADJUSTMENT = "adjustment", _("Adjustment by staff")
        REVERSAL = "reversal", _("Adjustment reversed")

    key = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    source = models.ForeignKey(Account, models.PROTECT, related_name="outgoing")
    target = models.ForeignKey(Account, models.PROTECT, related_name="incoming")
    amount = models.BigIntegerField()
    # The balances that this transfer left, so that any page of a statement is one query.
    source_balance = models.BigIntegerField()
    target_balance = models.BigIntegerField()
    at = models.DateTimeField(default=timezone.now, db_index=True)
    table = models.CharField(max_length=32, blank=True, db_index=True)
    staff_id = models.BigIntegerField(null=True, blank=True)
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)

    class Meta:
        default_permissions = ("view",)
        indexes = [models.Index(fields=["kind", "id", "amount"], name="transfers_by_kind")]
        constraints = [
            models.CheckConstraint(condition=Q(amount__gt=0), name="amount_is_positive"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="accounts_differ"),
        ]

    def __str__(self) -> str:
        return f"Transfer {self.pk}"
