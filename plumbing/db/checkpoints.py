"""Moving SQLite's write-ahead log into its file, with every writer kept out meanwhile.

Before 3.51.3, 3.50.7 and 3.44.6, a commit that resets the log just as a checkpoint starts can make a later checkpoint
skip pages, which loses them. SQLite calls it the WAL-reset bug. So no connection checkpoints by itself. SQLite's own
FULL mode would not do: when it cannot get the write lock, it goes on without it.
"""

import sqlite3
from contextlib import closing

from django.db import connection, transaction


def make() -> None:
    if connection.vendor != "sqlite":
        return
    # The connection that holds the lock may not checkpoint. The transaction begins IMMEDIATE.
    with transaction.atomic(), closing(sqlite3.connect(connection.settings_dict["NAME"])) as second:
        second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
