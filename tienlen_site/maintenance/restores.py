"""What follows a restore. Telling players may need migrating first, so it waits for a start."""

from collections.abc import Iterable
from datetime import UTC, datetime

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Max
from django.utils import timezone

from plumbing import site_info
from tables.models import Heartbeat

MARK = "just_restored"


def refuse_a_later_release(applied: Iterable[tuple[str, str]], loader: MigrationLoader) -> None:
    """This release could misread what a later one has stored, or drop part of it."""
    if unknown := set(applied) - loader.disk_migrations.keys():
        raise CommandError(f"The data is from a later release, which has {'.'.join(min(unknown))}. Upgrade first.")


def refuse_a_mixture(executor: MigrationExecutor) -> None:
    """`pg_restore --clean` of an older release's dump leaves tables that its migrations have not yet made."""
    loader, present = executor.loader, set(connection.introspection.table_names())
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    if applied and executor.migration_plan(loader.graph.leaf_nodes()):
        made = {model._meta.db_table for model in loader.project_state(applied).apps.get_models()}
        if early := {model._meta.db_table for model in apps.get_models()} & present - made:
            raise CommandError(
                f"The database mixes two releases: its migrations have not made {min(early)}."
                " Put the backup back with `restore`."
            )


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
