"""Connection care for threads that outlive any request."""

from contextlib import suppress

from django.db import Error, connection


def reconnect() -> None:
    """After an error: drop this thread's connection, and any pooled ones that the same outage broke."""
    with suppress(Error):
        connection.close()
    if pool := getattr(connection, "pool", None):
        pool.check()


def drop_if_broken() -> None:
    """Before work that would wait long for a second try: a restart of the database may have passed unnoticed."""
    if connection.connection is not None and not connection.is_usable():
        reconnect()


def wait_at_most(ms: int) -> None:
    """Make this thread's connection give up on a locked database sooner than a page's would."""
    if connection.connection is None:
        setting = f"PRAGMA busy_timeout = {ms}" if connection.vendor == "sqlite" else f"SET lock_timeout = {ms}"
        with connection.cursor() as cursor:
            cursor.execute(setting)
