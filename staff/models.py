"""Their migrations are in `tienlen_site`, whose label they were first stored under."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.functions import Abs
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ledger.models import REASON_LENGTH, Transfer


class AuditRun(models.Model):
    EVERY = timedelta(hours=1)

    at = models.DateTimeField(default=timezone.now, db_index=True)
    fault_count = models.IntegerField()
    faults = models.JSONField(help_text="The first hundred.")

    class Meta:
        app_label = "tienlen_site"
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Audit of {self.at:%Y-%m-%d %H:%M}"


class StaffAction(models.Model):
    """One line of the staff log. It points at people and does not name them, so a deleted name is gone here too."""

    class Kind(models.TextChoices):
        ADJUST = "adjust", _("Adjusted a balance")
        REVERSE = "reverse", _("Reversed an adjustment")
        SUSPEND = "suspend", _("Suspended a player")
        RESTORE = "restore", _("Restored a player")
        STOP = "stop", _("Stopped a table")
        ROLE = "role", _("Changed a role")
        RESET_LINK = "reset_link", _("Made a reset link")
        EXPORT = "export", _("Exported")
        SCHEDULE = "schedule", _("Scheduled a tournament")
        RESCHEDULE = "reschedule", _("Changed a tournament")
        END = "end", _("Ended a gathering")
        HOST = "host", _("Opened a gathering's door, or named its host")
        MUTE = "mute", _("Muted a player")
        UNMUTE = "unmute", _("Lifted a mute")
        RENAME = "rename", _("Took a name away")
        OFF_BOARDS = "off_boards", _("Took a player off the boards")
        ON_BOARDS = "on_boards", _("Put a player back on the boards")
        DISMISS = "dismiss", _("Dismissed a report")
        SITE = "site", _("Changed the site's details")
        ANNOUNCE = "announce", _("Changed the announcement")

    at = models.DateTimeField(default=timezone.now)
    staff = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    table = models.CharField(max_length=10, blank=True)
    gathering = models.CharField(max_length=10, blank=True, default="")
    transfer = models.OneToOneField(Transfer, models.PROTECT, null=True, related_name="+")
    detail = models.TextField(blank=True)
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)

    class Meta:
        app_label = "tienlen_site"
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Staff action {self.pk}"


class PairFlow(models.Model):
    """What two players have won from each other at paid tables, up to `FlowMark.counted_until`."""

    low = models.BigIntegerField(help_text="The lower user id.")
    high = models.BigIntegerField()
    chips = models.BigIntegerField(help_text="From low to high; negative the other way.")
    shared = models.IntegerField(help_text="Paid tables at which both sat.")
    newest = models.DateTimeField(help_text="When the later of the two signed up.")

    class Meta:
        app_label = "tienlen_site"
        default_permissions = ("view",)
        constraints = [models.UniqueConstraint(fields=["low", "high"], name="one_flow_a_pair")]
        indexes = [models.Index(Abs("chips"), "newest", name="flows_by_size")]

    def __str__(self) -> str:
        return f"Flow between {self.low} and {self.high}"


class FlowMark(models.Model):
    """One row: every session that ended by this time is in PairFlow, and no later one."""

    counted_until = models.DateTimeField()

    class Meta:
        app_label = "tienlen_site"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Flows until {self.counted_until:%Y-%m-%d %H:%M}"
