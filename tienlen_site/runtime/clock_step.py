"""The worker's bootstep: a thread that sweeps, and two that deal with Redis for it."""

import logging
import os
import queue
import threading
import time
from contextlib import suppress
from typing import Any

from celery import bootsteps
from django.db import Error

from tienlen_site.config.locations import LOCK_WAIT_SECONDS

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.1
BUSY_SECONDS = 0.005  # the least time between passes, however often the clock is called
OUTAGE_SECONDS = 0.5


class ClockStep(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Pool",)
    _stopped = False

    def start(self, parent: Any) -> None:
        # Django is not set up yet when Celery imports this module.
        from plumbing.realtime import bus
        from tables.clock.sweep import Sweep
        from tienlen_site.maintenance.schedule import Chores

        self._unsent: queue.Queue[tuple[str, tuple[object, ...]]] = queue.Queue(maxsize=1_000)
        self._called, self._stopping, self._stopped = threading.Event(), threading.Event(), False
        self._sweep, self._chores = Sweep(self._enqueue), Chores(self._enqueue)
        self._start_sweeping()
        # A task process that dies is replaced by a fork, which must not copy an open connection to SQLite.
        os.register_at_fork(before=self._finish_sweeping, after_in_parent=self._start_sweeping)
        threading.Thread(
            target=bus.hear_calls_for_the_clock, args=[self._called.set], name="calls", daemon=True
        ).start()
        # With Redis down each send blocks, so the sweep's thread never makes one.
        threading.Thread(target=self._send_tasks, args=[parent.app], name="tasks", daemon=True).start()

    def stop(self, parent: Any) -> None:
        self._stopped = True
        if hasattr(self, "_stopping"):
            self._stopping.set()

    terminate = stop

    def _start_sweeping(self) -> None:
        if self._stopped:
            return
        self._stopping.clear()
        self._thread = threading.Thread(target=self._keep_sweeping, name="sweep", daemon=True)
        self._thread.start()

    def _finish_sweeping(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _enqueue(self, task: str, *args: object) -> None:
        with suppress(queue.Full):
            self._unsent.put_nowait((task, args))

    def _keep_sweeping(self) -> None:
        from plumbing.db import long_connections
        from tables.clock.sweep import BATCH

        while not self._stopping.is_set():
            began = time.monotonic()
            self._called.clear()
            try:
                long_connections.wait_at_most(1000 * LOCK_WAIT_SECONDS)
                moved = self._sweep.run()
                self._chores.run()
            except Exception as error:
                logger.warning("The clock is held up: %s", error, exc_info=not isinstance(error, Error))
                long_connections.reconnect()
                if isinstance(error, Error):  # then players could not move either
                    self._sweep.interrupted()
                self._stopping.wait(OUTAGE_SECONDS)
            else:
                self._stopping.wait(BUSY_SECONDS)
                if moved < BATCH // 2:
                    self._called.wait(began + SWEEP_SECONDS - time.monotonic())
        long_connections.reconnect()

    def _send_tasks(self, app: Any) -> None:
        from tables.clock.metrics import CLOCK_LATENESS, LATE_BOT_MOVES

        while True:
            CLOCK_LATENESS.send()
            LATE_BOT_MOVES.send()
            try:
                task, args = self._unsent.get(timeout=1)
            except queue.Empty:
                continue
            try:
                app.send_task(task, args)
            except Exception as error:
                logger.warning("Tasks wait for Redis: %s", error)
                while not self._unsent.empty():
                    self._unsent.get()
