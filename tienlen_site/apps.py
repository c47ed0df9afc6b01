from contextlib import suppress
from pathlib import Path
from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name = "tienlen_site"

    def ready(self) -> None:
        from staff.groups import make_groups

        post_migrate.connect(make_groups, sender=self)
        connection_created.connect(_keep_private)


def _keep_private(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """SQLite lets everyone read its files, and the folder may be open too."""
    for ending in ("", "-wal", "-shm") if connection.vendor == "sqlite" else ():
        with suppress(OSError):  # `doctor` tells of one that stays open
            if (file := Path(f"{connection.settings_dict['NAME']}{ending}")).stat().st_mode & 0o077:
                file.chmod(0o600)
