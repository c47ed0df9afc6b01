"""The worker's bootstep: a thread that sweeps, and one that sends the sweep's tasks and timings to Redis."""

import logging
import queue
import threading
import time
from contextlib import suppress
from typing import Any

from celery import bootsteps
from django.db import Error

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.1
# After a pass that moved a table, the next move may be due at once, as with bots that take no time.
BUSY_SECONDS = 0.01
OUTAGE_SECONDS = 0.5


class ClockStep(bootsteps.StartStopStep):
    def start(self, parent: Any) -> None:
        self._stopping = threading.Event()
        self._outbox: queue.Queue[tuple[str, tuple[object, ...]]] = queue.Queue(maxsize=1_000)
        threading.Thread(target=self._sweep, name="sweep", daemon=True).start()
        # With Redis down each send blocks, so the sweep's thread never makes one.
        threading.Thread(target=self._send_tasks, args=[parent.app], name="outbox", daemon=True).start()

    def stop(self, parent: Any) -> None:
        if hasattr(self, "_stopping"):
            self._stopping.set()

    terminate = stop

    def _enqueue(self, task: str, *args: object) -> None:
        with suppress(queue.Full):
            self._outbox.put_nowait((task, args))

    def _sweep(self) -> None:
        # Django is not set up yet when Celery imports this module.
        from tables import database, timing
        from tables.sweep import BATCH, Sweep

        from ..chores import Chores

        sweep, chores = Sweep(self._enqueue), Chores(self._enqueue)
        instant_moves = min(timing.pace()) < SWEEP_SECONDS * 1000
        while not self._stopping.is_set():
            began = time.monotonic()
            try:
                moved = sweep.run()
                chores.run()
            except Exception as error:
                logger.warning("The clock is held up: %s", error, exc_info=not isinstance(error, Error))
                database.reconnect()
                sweep.interrupted()
                self._stopping.wait(OUTAGE_SECONDS)
            else:
                rest = BUSY_SECONDS if moved >= BATCH // 2 or (moved and instant_moves) else SWEEP_SECONDS
                self._stopping.wait(began + rest - time.monotonic())

    def _send_tasks(self, app: Any) -> None:
        from tables.metrics import CLOCK_LATENESS

        while True:
            CLOCK_LATENESS.send()
            try:
                task, args = self._outbox.get(timeout=1)
            except queue.Empty:
                continue
            try:
                app.send_task(task, args)
            except Exception as error:
                logger.warning("Tasks wait for Redis: %s", error)
                while not self._outbox.empty():
                    self._outbox.get()
