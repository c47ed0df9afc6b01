"""A socket's outgoing messages: a bounded queue, which a task of its own sends in order."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

logger = logging.getLogger(__name__)

Event = dict[str, Any]

MOST_UNSENT_CHARACTERS = 256 * 1024


class SendQueue:
    """Adding never waits and never raises, so no client can hold up its room."""

    def __init__(self, send: Callable[[Event], Awaitable[None]], give_up: Callable[[], object]) -> None:
        """`give_up` is called once the client is too far behind, or a send has failed."""
        self._send, self._give_up = send, give_up
        self._waiting: deque[tuple[str | None, Event]] = deque()
        self._loop = asyncio.get_running_loop()
        self._idle = self._loop.create_future()  # cheaper than an Event
        self._closing = False
        self.behind = False  # a send is waiting for the client to read
        self._sender = asyncio.create_task(self._run())

    def add(self, event: Event, kind: str | None = None) -> None:
        """While the client is behind, an event replaces those of its `kind` that still wait."""
        if self.behind:
            self._waiting = deque(each for each in self._waiting if kind is None or each[0] != kind)
            if sum(len(each.get("text", "")) for _, each in self._waiting) > MOST_UNSENT_CHARACTERS:
                self._give_up()
                return
        self._waiting.append((kind, event))
        self._wake()

    async def close(self, seconds: float) -> None:
        """Give what is left some time to go."""
        self._closing = True
        self._wake()
        await asyncio.wait([self._sender], timeout=seconds)
        self._sender.cancel()

    def _wake(self) -> None:
        if not self._idle.done():
            self._idle.set_result(None)

    async def _run(self) -> None:
        try:
            while self._waiting or not self._closing:
                await self._idle
                self._idle = self._loop.create_future()
                # Other tasks see this only if a send really waits.
                self.behind = True
                while self._waiting:
                    await self._send(self._waiting.popleft()[1])
                self.behind = False
        except Exception as error:
            if not isinstance(error, OSError):  # which is how ASGI says that the client has gone
                logger.exception("A message could not be sent, so its socket is closed")
            self._give_up()
