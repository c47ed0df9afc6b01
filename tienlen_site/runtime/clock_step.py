"""The worker's bootstep: a thread that sweeps, and two that deal with Redis for it."""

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
BUSY_SECONDS = 0.005  # the least time between passes, however often the clock is called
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
        from plumbing import bus, connection_care
        from tables.clock.sweep import BATCH, Sweep
        from tienlen_site.maintenance.schedule import Chores

        sweep, chores = Sweep(self._enqueue), Chores(self._enqueue)
        called = threading.Event()
        threading.Thread(target=bus.hear_calls_for_the_clock, args=[called.set], name="calls", daemon=True).start()
        while not self._stopping.is_set():
            began = time.monotonic()
            called.clear()
            try:
                moved = sweep.run()
                chores.run()
            except Exception as error:
                logger.warning("The clock is held up: %s", error, exc_info=not isinstance(error, Error))
                connection_care.reconnect()
                if isinstance(error, Error):  # then players could not move either
                    sweep.interrupted()
                self._stopping.wait(OUTAGE_SECONDS)
            else:
                self._stopping.wait(BUSY_SECONDS)
                if moved < BATCH // 2:
                    called.wait(began + SWEEP_SECONDS - time.monotonic())

    def _send_tasks(self, app: Any) -> None:
        from tables.clock.metrics import CLOCK_LATENESS, LATE_BOT_MOVES

        while True:
            CLOCK_LATENESS.send()
            LATE_BOT_MOVES.send()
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
