"""What waits to be sent on one socket."""

import asyncio
import types
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Generator
from contextlib import closing, suppress
from typing import Any

Event = dict[str, Any]

MOST_UNSENT_CHARACTERS = 256 * 1024


class Outbox:
    """Adding never waits, so no client can hold up its room. Events leave in order, however long a send takes."""

    __slots__ = ("_characters", "_events", "_send", "_sender", "_stalled")

    def __init__(self, send: Callable[[Event], Coroutine[Any, Any, None]], stalled: Callable[[], object]) -> None:
        """`stalled` is called once the client has fallen too far behind."""
        self._send, self._stalled = send, stalled
        self._events: deque[Event] = deque()
        self._characters = 0
        self._sender: asyncio.Task[None] | None = None

    def add(self, event: Event) -> None:
        if self._sender is None:
            self._begin(event)
        elif self._characters > MOST_UNSENT_CHARACTERS:
            self._stalled()
        else:
            self._events.append(event)
            self._characters += len(event.get("text", ""))

    async def close(self, seconds: float) -> None:
        """Give what is left some time to go."""
        if sender := self._sender:
            await asyncio.wait([sender], timeout=seconds)
            sender.cancel()

    def _begin(self, event: Event) -> None:
        """Nearly every send ends at once, and so needs no task. Python 3.12's eager tasks do the same."""
        sending = self._send(event)
        try:
            awaited = sending.send(None)
        except (StopIteration, OSError):  # the second is how ASGI says that the client has gone
            return
        self._sender = asyncio.get_running_loop().create_task(self._send_all(_resumed(sending, awaited)))

    async def _send_all(self, begun: Awaitable[None]) -> None:
        with suppress(OSError):
            await begun
            while self._events:
                event = self._events.popleft()
                self._characters -= len(event.get("text", ""))
                await self._send(event)
            self._sender = None


@types.coroutine
def _resumed(sending: Coroutine[Any, Any, None], awaited: object) -> Generator[Any, None, None]:
    """The rest of a coroutine that has stopped to wait."""
    with closing(sending), suppress(StopIteration):
        while True:
            try:
                yield awaited
            except (Exception, asyncio.CancelledError) as error:
                awaited = sending.throw(error)
            else:
                awaited = sending.send(None)
