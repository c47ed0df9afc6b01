"""Connection care for threads that outlive any request."""

import threading
import time
from contextlib import suppress

from django.db import Error, connection

_last_failure = 0.0
_this_thread = threading.local()


def reconnect() -> None:
    """After an error: drop this thread's connection, and any pooled ones that the same outage broke."""
    global _last_failure
    _last_failure = time.monotonic()
    with suppress(Error):
        connection.close()
    if pool := getattr(connection, "pool", None):
        pool.check()


def drop_if_broken() -> None:
    """Before work that would wait long for a second try: a restart of the database may have passed unnoticed."""
    if connection.connection is not None and not connection.is_usable():
        reconnect()


def check_if_another_failed() -> None:
    """For a thread that is seldom used, and so may have slept through an outage that the others met."""
    if getattr(_this_thread, "checked_for", 0.0) != _last_failure:
        _this_thread.checked_for = _last_failure
        drop_if_broken()


def wait_at_most(ms: int) -> None:
    """Make this thread's connection give up on a locked database sooner than a page's would."""
    if connection.connection is None:
        setting = f"PRAGMA busy_timeout = {ms}" if connection.vendor == "sqlite" else f"SET lock_timeout = {ms}"
        with connection.cursor() as cursor:
            cursor.execute(setting)
