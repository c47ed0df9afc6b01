from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from ledger.models import Account

ID_PATTERN = "[a-z0-9]{10}"
OPEN = ("waiting", "playing")


class Table(models.Model):
    """`state` is the truth. The other columns, and the rows below, follow it so that they can be queried."""

    id = models.CharField(primary_key=True, max_length=10)
    version = models.IntegerField()
    due_at = models.BigIntegerField(null=True)
    status = models.CharField(max_length=10)
    stake = models.IntegerField()
    rules = models.CharField(max_length=20)
    private = models.BooleanField()
    quick = models.BooleanField(help_text="Made by quick play.")
    escrow = models.OneToOneField(Account, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True)
    state = models.TextField()

    class Meta:
        default_permissions = ("view",)
        permissions = [("stop_table", "Can stop and settle a table")]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="tables_due"),
            models.Index(fields=["status", "stake"], name="tables_by_status"),
            models.Index(fields=["ended_at", "stake"], name="tables_by_end"),
        ]

    def __str__(self) -> str:
        return self.id


class Seat(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="seats", db_index=False)
    number = models.SmallIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats")
    bot = models.CharField(max_length=10, blank=True)
    occupied = models.BooleanField(default=True, help_text="False once its player may sit elsewhere.")
    held = models.IntegerField(help_text="The buy-in, until the session is settled.")
    seen_at = models.BigIntegerField(default=0, help_text="When it last had a connection while waiting.")
    deals = models.SmallIntegerField(default=0)
    wins = models.SmallIntegerField(default=0)
    net = models.IntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="one_player_a_seat"),
            models.UniqueConstraint(fields=["user"], condition=Q(occupied=True), name="one_table_a_person"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} at {self.table_id}"


class FinishedDeal(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="deals", db_index=False)
    number = models.SmallIntegerField()
    winner = models.SmallIntegerField()
    record = models.JSONField(help_text="As the record route gives it.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="one_record_a_deal")]

    def __str__(self) -> str:
        return f"Deal {self.number} at {self.table_id}"


class Heartbeat(models.Model):
    """When any process of one role was last alive, and when the role last came back from a gap."""

    role = models.CharField(primary_key=True, max_length=10)
    at = models.BigIntegerField()
    resumed_at = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.role
