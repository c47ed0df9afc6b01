"""Copying the database out during play, and putting a copy back. What differs by database is in a module for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from plumbing.files import drafting
from tienlen_site.runtime.site import sole_use_of_data

from . import postgresql_backups, restores, sqlite_backups


class Copier(Protocol):
    """Each function raises OSError or CommandError with the reason."""

    SUFFIX: str

    def own_files(self) -> list[Path]: ...

    def size(self) -> int:
        """The most that a copy takes."""

    def write(self, target: Path) -> None: ...

    def looks_whole(self, backup: Path) -> bool:
        """A quick look, which finds an empty file or one of another kind."""

    def check(self, backup: Path) -> set[tuple[str, str]]:
        """Read all of it, and give its migrations."""

    def restore(self, backup: Path, *, keep: bool) -> Path | None:
        """Gives where the database that it replaced now is."""


def copier() -> Copier:
    return sqlite_backups if connection.vendor == "sqlite" else postgresql_backups


def back_up(target: Path, *, overwrite: bool) -> None:
    """The file gets its name only once it has been checked."""
    if target.resolve() in copier().own_files():
        raise CommandError(f"{target} is the site's own database. Name another file.")
    if target.is_dir():
        raise CommandError(f"{target} is a folder. Name a file in it.")
    if target.exists() and not overwrite:
        raise CommandError(f"{target} exists. Name another file, or add --overwrite.")
    with _explaining(f"No backup was written to {target}"), drafting(target) as draft:
        copier().write(draft)
        copier().check(draft)


def restore(backup: Path, *, keep: bool) -> Path | None:
    if not backup.is_file():
        raise CommandError(f"There is no file at {backup}.")
    if backup.resolve() in copier().own_files():
        raise CommandError(f"{backup} is the site's own database. Name a backup.")
    connection.close()
    with _explaining(f"{backup} was not restored"), sole_use_of_data():
        restores.refuse_a_later_release(copier().check(backup), MigrationLoader(None))
        return copier().restore(backup, keep=keep)


@contextmanager
def _explaining(outcome: str) -> Iterator[None]:
    try:
        yield
    except (OSError, CommandError) as error:
        why = getattr(error, "strerror", None) or str(error)
        raise CommandError(f"{outcome}: {why.rstrip('.')}.") from None
