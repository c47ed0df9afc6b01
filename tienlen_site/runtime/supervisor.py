"""Runs child processes, restarts one that dies, and leaves none behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from . import guard

POLL_SECONDS = 0.1
GRACE_SECONDS = 2.0
# A child that keeps dying young is restarted more slowly, up to this.
LONGEST_REST_SECONDS = 2.0
YOUNG_SECONDS = 2.0


@dataclass
class Child:
    name: str
    command: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    inherits: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0.0
    rest: float = 0.0
    restart_at: float = 0.0


class Supervisor:
    def __init__(self, report: Callable[[str], None]) -> None:
        self.stopping = False
        self._report = report
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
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
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(GRACE_SECONDS)
                self._bury(child)
        self._guard.communicate()

    def start(self, child: Child) -> None:
        self._children.append(child)
        self._launch(child)

    def run_until(self, done: Callable[[], bool]) -> bool:
        """Keep the children alive. False if a signal asked to stop first."""
        while not self.stopping:
            for child in self._children:
                self._tend(child)
            if done():
                return True
            time.sleep(POLL_SECONDS)
        return False

    def _tend(self, child: Child) -> None:
        now = time.monotonic()
        if child.process and (status := child.process.poll()) is not None:
            self._bury(child)
            young = now - child.started_at < YOUNG_SECONDS and status >= 0
            child.rest = min(LONGEST_REST_SECONDS, 2 * child.rest + 0.25) if young else 0.0
            child.restart_at = now + child.rest
            self._report(f"{child.name} stopped with status {status}. Starting it again.")
        if child.process is None and now >= child.restart_at:
            self._launch(child)

    def _launch(self, child: Child) -> None:
        # A session of its own: Ctrl-C reaches only `serve`, and one signal ends the child with all it has started.
        child.process = subprocess.Popen(
            child.command,
            env={**os.environ, **child.env},
            stdin=subprocess.DEVNULL,
            pass_fds=child.inherits,
            start_new_session=True,
        )
        child.started_at = time.monotonic()
        self._tell_guard(f"+{child.process.pid}")

    def _bury(self, child: Child) -> None:
        assert child.process is not None
        with suppress(OSError):
            os.killpg(child.process.pid, signal.SIGKILL)
        child.process.wait()
        self._tell_guard(f"-{child.process.pid}")
        child.process = None

    def _tell_guard(self, line: str) -> None:
        assert self._guard.stdin is not None
        with suppress(BrokenPipeError):
            self._guard.stdin.write(f"{line}\n".encode())
