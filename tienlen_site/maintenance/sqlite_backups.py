"""Backups of the embedded database. This module is a `backups.Copier`."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from plumbing.files import drafting
from tienlen_site.config.locations import LOCK_WAIT_SECONDS

from . import restores

SUFFIX = ".sqlite3"
COMPANIONS = ("-wal", "-shm")  # the latest commits may be in these, and not yet in the file itself


def own_files() -> list[Path]:
    return [Path(f"{_live()}{ending}") for ending in ("", *COMPANIONS)]


def size() -> int:
    return _live().stat().st_size


def write(target: Path) -> None:
    if not _live().exists():
        raise CommandError(f"there is no database at {_live()}. Check TIENLEN_DATA_DIR")
    _copy(_live(), target)


def looks_whole(backup: Path) -> bool:
    with suppress(CommandError), _reading(backup) as database:
        return bool(database.execute("SELECT count(*) FROM django_migrations").fetchone())
    return False


def check(backup: Path) -> set[tuple[str, str]]:
    with _reading(backup) as database:
        tables = {table for (table,) in database.execute("SELECT name FROM sqlite_master")}
        if not tables >= {"django_migrations", "ledger_transfer", "tables_table"}:
            raise CommandError("it holds no Tien Len site")
        if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise CommandError(f"it is damaged ({' '.join(verdict.split())})")
        return set(database.execute("SELECT app, name FROM django_migrations"))


def restore(backup: Path, *, keep: bool) -> Path | None:
    live = _live()
    with drafting(live) as copy:
        _copy(backup, copy)
        if os.geteuid() == 0:
            owner = (live if live.exists() else live.parent).stat()
            os.chown(copy, owner.st_uid, owner.st_gid)
        kept = _set_aside(live) if live.exists() else None
        for companion in own_files()[1:]:
            companion.unlink(missing_ok=True)
    restores.note()
    if kept and not keep:
        kept.unlink()
        return None
    return kept


def _live() -> Path:
    return Path(connection.settings_dict["NAME"]).resolve()


@contextmanager
def _reading(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(
            sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True, timeout=LOCK_WAIT_SECONDS)
        ) as database:
            yield database
    except sqlite3.Error as error:
        raise CommandError(str(error)) from None


def _copy(source: Path, target: Path) -> None:
    with _reading(source) as original, closing(sqlite3.connect(target)) as copy:
        # In one step: that reads one snapshot and blocks no writer, where smaller steps restart at each move.
        original.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def _set_aside(live: Path) -> Path:
    """Give the present database a second name, so that at no moment is the site without one."""
    try:
        with closing(sqlite3.connect(live, timeout=1)) as database:
            # This folds the companions in, and SQLite refuses it while any other process has the file open.
            database.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CommandError(f"Another process is using {live}. Stop it first") from None
        # Otherwise it is damaged, which is a good reason to restore. It is kept as it is.
    kept = live.with_name(f"{live.stem}-replaced-{timezone.now():%Y%m%d-%H%M%S-%f}{live.suffix}")
    for ending in ("", *COMPANIONS):
        if (file := Path(f"{live}{ending}")).exists():
            os.link(file, f"{kept}{ending}")
    return kept
