"""The worker's backups. The files' own times are the schedule."""

import logging
import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.management import CommandError
from django.utils import timezone

from plumbing import site_info

from . import backups

logger = logging.getLogger(__name__)

EVERY = timedelta(hours=24)
RETRY_SECONDS = 600
FAILED_LATELY = "backup_failed"  # in the cache
ROOM_LEFT = 100 * 2**20  # a backup must not take the disk from play


def are_made() -> bool:
    return bool(settings.TIENLEN_BACKUPS_KEPT > 0)


def files() -> list[Path]:
    """The sound ones, the oldest first. No other file in the folder is ever touched."""
    named = settings.TIENLEN_BACKUP_DIR.glob(f"tienlen-daily-*{backups.copier().SUFFIX}")
    return sorted(filter(backups.copier().looks_whole, named), key=_made_at)


def latest() -> Path | None:
    """A file from the future, after a clock was corrected, says nothing of when the next is due."""
    return next((file for file in files()[::-1] if _made_at(file) < timezone.now() + timedelta(minutes=1)), None)


def make_folder() -> None:
    """Only its last part, as a missing parent is a disk that is not mounted."""
    folder = settings.TIENLEN_BACKUP_DIR
    if not folder.parent.is_dir():
        raise CommandError(f"{folder.parent} is not there. Mount its disk, or correct TIENLEN_BACKUP_DIR.")
    if not folder.is_dir():
        folder.mkdir(mode=0o700)
        if os.geteuid() == 0:  # as `doctor` may be
            owner = settings.TIENLEN_DATA_DIR.stat()
            os.chown(folder, owner.st_uid, owner.st_gid)


def make_if_due() -> None:
    """A failure is logged, kept for the overview and `doctor`, and tried again."""
    if not are_made() or cache.get(FAILED_LATELY):
        return
    try:
        if (file := latest()) is None or timezone.now() - _made_at(file) >= EVERY or not _is_sound(file):
            file = _make()
    except (CommandError, OSError) as error:
        logger.error("The daily backup failed. %s", error)
        cache.set(FAILED_LATELY, True, RETRY_SECONDS)
        site_info.note(backup_failure=str(error))
    else:
        site_info.note(backed_up_at=_made_at(file), backup_failure="")


def _is_sound(file: Path) -> bool:
    """One that the site has not seen before is read whole."""
    try:
        return _made_at(file) == site_info.read().backed_up_at or backups.copier().check(file) is not None
    except CommandError:
        return False


def _make() -> Path:
    """Old ones go only once a new one has been checked."""
    folder, copier = settings.TIENLEN_BACKUP_DIR, backups.copier()
    make_folder()
    for left_by_a_crash in folder.glob(".tienlen-daily-*.partial*"):
        left_by_a_crash.unlink()
    if shutil.disk_usage(folder).free < copier.size() + ROOM_LEFT:
        raise CommandError(f"{folder} has too little room.")
    backups.back_up(made := folder / f"tienlen-daily-{timezone.now():%Y-%m-%d-%H%M%S}{copier.SUFFIX}", overwrite=True)
    for old in [file for file in files() if file != made][::-1][settings.TIENLEN_BACKUPS_KEPT - 1 :]:
        old.unlink()
    return made


def _made_at(file: Path) -> datetime:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC)
