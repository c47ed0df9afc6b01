"""Database connections of threads that outlive any request: reconnecting, and waiting for locks."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import Error, OperationalError, connection

ASK_AGAIN_MS = 1
LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)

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
    """For a thread that play depends on, before each piece of work. On SQLite it also goes ahead of pages."""
    connection.ensure_connection()
    if getattr(_this_thread, "prepared", None) is connection.connection:
        return
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout = {ASK_AGAIN_MS}" if on_sqlite else f"SET lock_timeout = {ms}")
    if on_sqlite and _keep_asking not in connection.execute_wrappers:
        connection.execute_wrappers.append(_keep_asking)
    _this_thread.prepared, _this_thread.patience_seconds = connection.connection, ms / 1000


def _keep_asking(execute: Callable[..., Any], *arguments: Any) -> Any:
    """SQLite's busy handler backs off, so new writers could starve an old one. This retries every millisecond."""
    deadline = time.monotonic() + _this_thread.patience_seconds
    while True:
        try:
            return execute(*arguments)
        except OperationalError as error:
            if getattr(error.__cause__, "sqlite_errorcode", None) not in LOCKED or time.monotonic() > deadline:
                raise
