"""Runs child processes, restarts one that dies or hangs, and leaves none behind.

Children are forks, so Django is loaded once for all of them and its memory is shared.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import Self

from . import guard

POLL_SECONDS = 0.1
GRACE_SECONDS = 2.0
# A child that keeps dying young is restarted more slowly, up to this.
LONGEST_REST_SECONDS = 2.0
YOUNG_SECONDS = 2.0
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass
class Child:
    name: str
    title: str  # as `ps` shows it
    run: Callable[[], object]
    has_hung: Callable[[float], bool] | None = None  # given when it was started
    process: BaseProcess | None = None
    started_at: float = 0.0
    rest: float = 0.0
    restart_at: float = 0.0


class Supervisor:
    def __init__(self, report: Callable[[str], None]) -> None:
        self.stopping = False
        self._report = report
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        for each in STOPS:
            # Whoever ran this under nohup wants it to outlive the terminal.
            if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN:
                signal.signal(each, lambda *_: setattr(self, "stopping", True))
        command = [sys.executable, "-I", "-S", guard.__file__]
        self._guard = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, process_group=0)
        return self

    def __exit__(self, *_: object) -> None:
        # Last started, first stopped: the clock goes before the web, so that nobody is timed out unheard.
        for child in reversed(self._children):
            if child.process:
                child.process.terminate()
                child.process.join(GRACE_SECONDS)
                self._bury(child)
        self._guard.communicate()

    def start(self, child: Child, after_seconds: float = 0.0) -> None:
        self._children.append(child)
        child.restart_at = time.monotonic() + after_seconds
        self._tend(child)

    def finish(self, child: Child) -> bool:
        """Run a child once. False if it failed, or a signal asked to stop first."""
        self._launch(child)
        assert child.process is not None
        while not self.stopping and child.process.exitcode is None:
            child.process.join(POLL_SECONDS)
        succeeded = child.process.exitcode == 0
        self._bury(child)
        return succeeded

    def run_until(self, done: Callable[[], bool], every: float = POLL_SECONDS) -> bool:
        """Keep the children alive. False if a signal asked to stop first."""
        while not self.stopping:
            for child in self._children:
                self._tend(child)
            if done():
                return True
            time.sleep(every)
        return False

    def _tend(self, child: Child) -> None:
        now = time.monotonic()
        if child.process and child.process.exitcode is None and child.has_hung and child.has_hung(child.started_at):
            self._bury(child)
            self._report(f"{child.name} has hung. Starting it again.")
        if child.process and (status := child.process.exitcode) is not None:
            self._bury(child)
            young = now - child.started_at < YOUNG_SECONDS and status >= 0
            child.rest = min(LONGEST_REST_SECONDS, 2 * child.rest + 0.25) if young else 0.0
            child.restart_at = now + child.rest
            self._report(f"{child.name} stopped with status {status}. Starting it again.")
        if child.process is None and now >= child.restart_at:
            self._launch(child)

    def _launch(self, child: Child) -> None:
        child.process = get_context("fork").Process(target=self._become, args=[child], name=child.name)
        child.process.start()
        child.started_at = time.monotonic()

    def _become(self, child: Child) -> None:
        # A session of its own: Ctrl-C reaches only `serve`, and one signal ends the child with all it has started.
        os.setsid()
        self._tell_guard(f"+{os.getpid()}")
        assert self._guard.stdin is not None
        self._guard.stdin.close()
        for each in STOPS:
            signal.signal(each, signal.SIG_DFL)
        if sys.platform == "linux":
            from setproctitle import setproctitle

            setproctitle(child.title)
        child.run()

    def _bury(self, child: Child) -> None:
        assert child.process is not None
        assert child.process.pid is not None
        child.process.kill()  # it may not have made its group yet
        with suppress(OSError):
            os.killpg(child.process.pid, signal.SIGKILL)
        child.process.join()
        self._tell_guard(f"-{child.process.pid}")
        child.process = None

    def _tell_guard(self, line: str) -> None:
        assert self._guard.stdin is not None
        with suppress(BrokenPipeError):
            self._guard.stdin.write(f"{line}\n".encode())
