"""The worker's backups of the embedded database. The files' own times are the schedule."""

import logging
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from . import backups

logger = logging.getLogger(__name__)

EVERY = timedelta(hours=23, minutes=30)  # the worker looks once an hour
LATE_AFTER = timedelta(hours=26)
ROOM_LEFT = 100 * 2**20  # a backup must not take the disk from play


def are_made() -> bool:
    return connection.vendor == "sqlite" and settings.TIENLEN_BACKUPS_KEPT > 0


def files() -> list[Path]:
    """The oldest first. No other file in the folder is ever touched."""
    return sorted(settings.TIENLEN_BACKUP_DIR.glob("tienlen-daily-*.sqlite3"), key=lambda file: file.stat().st_mtime)


def latest_at() -> datetime | None:
    """A file from the future, after a clock was corrected, says nothing of when the next is due."""
    made = (datetime.fromtimestamp(file.stat().st_mtime, UTC) for file in files())
    return max((at for at in made if at < timezone.now() + timedelta(minutes=1)), default=None)


def make_if_due() -> None:
    """Old ones go only once a new one has been checked. A failure is logged, and tried again in an hour."""
    if not are_made():
        return
    folder, now = settings.TIENLEN_BACKUP_DIR, timezone.now()
    try:
        if (latest := latest_at()) and now - latest < EVERY:
            return
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for left_by_a_crash in folder.glob(".tienlen-daily-*.partial*"):
            left_by_a_crash.unlink()
        if shutil.disk_usage(folder).free < Path(connection.settings_dict["NAME"]).stat().st_size + ROOM_LEFT:
            raise CommandError(f"{folder} has too little room.")
        backups.back_up(made := folder / f"tienlen-daily-{now:%Y-%m-%d-%H%M%S}.sqlite3", overwrite=True)
        for old in [file for file in files() if file != made][::-1][settings.TIENLEN_BACKUPS_KEPT - 1 :]:
            old.unlink()
    except (CommandError, OSError) as error:
        logger.error("The daily backup failed. %s", error)
