"""Moving SQLite's write-ahead log into its file, with every writer kept out meanwhile.

Before 3.51.3, 3.50.7 and 3.44.6, a commit that resets the log just as a checkpoint starts can make a later checkpoint
skip pages, which loses them. SQLite calls it the WAL-reset bug. So no connection checkpoints by itself. SQLite's own
FULL mode would not do: when it cannot get the write lock, it goes on without it.
"""

import sqlite3

from django.db import connection, transaction


class Checkpoints:
    _second: sqlite3.Connection | None = None  # the one that holds the lock may not checkpoint

    def make(self) -> None:
        if connection.vendor != "sqlite":
            return
        self._second = self._second or sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
        with transaction.atomic():  # begins IMMEDIATE
            self._second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
