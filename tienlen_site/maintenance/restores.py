"""Telling players that the site went back to a backup. That may need migrating first, so it waits for a start."""

from datetime import UTC, datetime

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from plumbing import site_info
from tables.models import Heartbeat

MARK = "just_restored"


def note() -> None:
    (settings.TIENLEN_DATA_DIR / MARK).touch()


def announce_if_noted() -> None:
    if (mark := settings.TIENLEN_DATA_DIR / MARK).exists():
        announce()
        mark.unlink()


def announce() -> None:
    """Before any process runs: the latest sign of life is then the moment of the backup."""
    beat, now = Heartbeat.objects.aggregate(at=Max("at"))["at"], timezone.now()
    site_info.change(restored_at=now, restored_to=datetime.fromtimestamp(beat / 1000, UTC) if beat else now)
