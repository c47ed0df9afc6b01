"""Copying the embedded database out during play, and putting a copy back."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from tienlen_site.runtime.site import sole_use_of_data

from . import restores

COMPANIONS = ("-wal", "-shm")  # the latest commits may be in these, and not yet in the file itself


def back_up(target: Path, *, overwrite: bool) -> None:
    live = _live_file(instead="pg_dump --format=custom --file=FILE DATABASE_URL")
    if not live.exists():
        raise CommandError(f"There is no database at {live}. Check TIENLEN_DATA_DIR.")
    if target.resolve() in (Path(f"{live}{ending}") for ending in ("", *COMPANIONS)):
        raise CommandError(f"{target} is the site's own database. Name another file.")
    if target.is_dir():
        raise CommandError(f"{target} is a folder. Name a file in it.")
    if target.exists() and not overwrite:
        raise CommandError(f"{target} exists. Name another file, or add --overwrite.")
    try:
        with _checked_copy(live, beside=target) as copy:
            _put_in_place(copy, target)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"No backup was written to {target}: {_why(error)}.") from None


def restore(backup: Path) -> Path | None:
    """Returns where the database that it replaced now is."""
    live = _live_file(instead="pg_restore --clean --if-exists --dbname=DATABASE_URL FILE, then manage.py restored")
    if not backup.is_file():
        raise CommandError(f"There is no file at {backup}.")
    if backup.resolve() == live:
        raise CommandError(f"{backup} is the site's own database. Name a backup.")
    connection.close()
    try:
        with sole_use_of_data(), _checked_copy(backup, beside=live) as copy:
            _refuse_a_later_release(copy)
            kept = _set_aside(live) if live.exists() else None
            for ending in COMPANIONS:
                Path(f"{live}{ending}").unlink(missing_ok=True)
            _put_in_place(copy, live)
            restores.note()
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"{backup} was not restored: {_why(error)}.") from None
    return kept


def _live_file(*, instead: str) -> Path:
    if connection.vendor != "sqlite":
        raise CommandError(f"This command is for the embedded database. With PostgreSQL, use: {instead}")
    return Path(connection.settings_dict["NAME"]).resolve()


@contextmanager
def _checked_copy(source: Path, *, beside: Path) -> Iterator[Path]:
    """A private, self-contained copy under a passing name, found whole and found to be this site's kind."""
    descriptor, name = tempfile.mkstemp(dir=beside.parent, prefix=f".{beside.name}.", suffix=".partial")
    os.close(descriptor)
    try:
        with closing(sqlite3.connect(name)) as copy:
            with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True, timeout=20)) as original:
                # In one step: that reads one snapshot and blocks no writer, where smaller steps restart at each move.
                original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            tables = {table for (table,) in copy.execute("SELECT name FROM sqlite_master")}
            if not tables >= {"django_migrations", "ledger_transfer", "tables_table"}:
                raise sqlite3.DatabaseError(f"{source} holds no Tien Len site")
            if (verdict := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"{source} is damaged ({' '.join(verdict.split())})")
        yield Path(name)
    finally:
        for ending in ("", "-journal", *COMPANIONS):
            Path(name + ending).unlink(missing_ok=True)


def _refuse_a_later_release(copy: Path) -> None:
    known = MigrationLoader(None).disk_migrations
    with closing(sqlite3.connect(copy)) as database:
        unknown = set(database.execute("SELECT app, name FROM django_migrations")) - set(known)
    if unknown:
        raise CommandError(f"The backup is from a later release (it has {'.'.join(min(unknown))}). Upgrade first.")


def _set_aside(live: Path) -> Path:
    """Give the present database a second name, so that at no moment is the site without one."""
    try:
        with closing(sqlite3.connect(live, timeout=1)) as database:
            # This folds the companions in, and SQLite refuses it while any other process has the file open.
            database.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CommandError(f"Another process is using {live}. Stop it first.") from None
        # Otherwise it is damaged, which is a good reason to restore. It is kept as it is.
    kept = live.with_name(f"{live.stem}-replaced-{timezone.now():%Y%m%d-%H%M%S-%f}{live.suffix}")
    for ending in ("", *COMPANIONS):
        if (file := Path(f"{live}{ending}")).exists():
            os.link(file, f"{kept}{ending}")
    return kept


def _put_in_place(copy: Path, target: Path) -> None:
    _sync(copy)
    copy.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
