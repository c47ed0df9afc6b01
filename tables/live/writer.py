"""The thread that commits a web process's moves. It uses group commit: those within 8 ms share one transaction."""

import asyncio
import logging
import queue
import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from django.db import Error, connection

from plumbing.db import long_connections
from plumbing.refusal import Refusal
from tables.state import TableState
from tables.storage import store

logger = logging.getLogger(__name__)

# How long a move waits for others to share its commit, which costs as much as five moves.
WINDOW_SECONDS_A_TABLE, LONGEST_WINDOW_SECONDS = 0.00015, 0.008
BUSY_FOR_SECONDS = 2  # after a move, a table counts for so long
LOCK_WAIT_MS = 2_000

Pending = tuple[store.Change, "asyncio.Future[Refusal | None]"]


class Writer:
    def __init__(self, on_committed: Callable[[TableState], None], alone: Callable[[], bool]) -> None:
        self._alone = alone
        self._on_committed = on_committed
        self._pending: queue.SimpleQueue[Pending] = queue.SimpleQueue()
        self._loop = asyncio.get_running_loop()
        threading.Thread(target=self._run, name="writer", daemon=True).start()

    async def submit(self, change: store.Change) -> None:
        """Returns once the step is committed and shown. Raises Refusal."""
        done: asyncio.Future[Refusal | None] = self._loop.create_future()
        self._pending.put((change, done))
        if refusal := await done:
            raise Refusal(refusal.code, **refusal.details)

    def _run(self) -> None:
        moved_at = OrderedDict[str, float]()  # by table, oldest first
        while True:
            batch = [self._pending.get()]
            began = time.monotonic()
            time.sleep(min(LONGEST_WINDOW_SECONDS, WINDOW_SECONDS_A_TABLE * len(moved_at)))
            while not self._pending.empty():
                batch.append(self._pending.get())
            results = self._commit([change for change, _ in batch])
            self._loop.call_soon_threadsafe(self._deliver, batch, results)
            # With no other web process, a state would only come back to this one.
            store.announce(results, to_rooms=not self._alone())
            for change, _ in batch:
                moved_at[change.table_id] = began
                moved_at.move_to_end(change.table_id)
            while next(iter(moved_at.values())) < began - BUSY_FOR_SECONDS:
                moved_at.popitem(last=False)

    def _commit(self, changes: list[store.Change]) -> list[store.Result]:
        was_open = connection.connection is not None
        try:
            long_connections.wait_at_most(LOCK_WAIT_MS)
            return store.commit_together(changes)
        except Error as error:
            # A connection may have died in an outage that is over. Turn ids make a second try harmless.
            was_dead = was_open and (connection.connection is None or not connection.is_usable())
            long_connections.reconnect()
            if was_dead:
                return self._commit(changes)
            logger.warning("%d moves were refused, as the database failed: %s", len(changes), error)
        except Exception:
            logger.exception("%d moves were refused", len(changes))
        return [Refusal("unavailable")] * len(changes)

    def _deliver(self, batch: list[Pending], results: list[store.Result]) -> None:
        for (_, done), result in zip(batch, results, strict=True):
            if not done.done():
                done.set_result(result if isinstance(result, Refusal) else None)
            if isinstance(result, store.Outcome):
                self._on_committed(result.state)
