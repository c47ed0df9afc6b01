"""Threads of which the last to finish takes the next piece of work.

A ThreadPoolExecutor goes round all of its own, so each finds its database connection's cache out of date.
"""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

Value = TypeVar("Value")
Inbox = SimpleQueue[tuple[Callable[[], Any], "asyncio.Future[Any]"]]


class WarmThreads:
    """There are as many as have ever been needed at once, so the caller must bound that."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._idle: list[Inbox] = []

    async def run(self, work: Callable[[], Value]) -> Value:
        """A thread cannot be stopped, so even when this is cancelled it waits for the work to end."""
        inbox = self._idle.pop() if self._idle else self._start()
        done: asyncio.Future[Value] = asyncio.get_running_loop().create_future()
        inbox.put((work, done))
        try:
            return await asyncio.shield(done)
        except asyncio.CancelledError:
            await asyncio.gather(asyncio.shield(done), return_exceptions=True)
            raise
        finally:
            self._idle.append(inbox)

    def _start(self) -> Inbox:
        inbox = Inbox()
        threading.Thread(target=_keep_working, args=[inbox], name=self._name, daemon=True).start()
        return inbox


def _keep_working(inbox: Inbox) -> NoReturn:
    while True:
        _do(*inbox.get())


def _do(work: Callable[[], Value], done: "asyncio.Future[Value]") -> None:
    try:
        value = work()
    except Exception as error:
        done.get_loop().call_soon_threadsafe(done.set_exception, error)
    else:
        done.get_loop().call_soon_threadsafe(done.set_result, value)
