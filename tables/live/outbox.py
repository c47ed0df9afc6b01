"""What waits to be sent on one socket."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

Event = dict[str, Any]

MOST_UNSENT_CHARACTERS = 256 * 1024


class Outbox:
    """Adding never waits, so no client can hold up its room. Events leave in order, however long a send takes."""

    __slots__ = ("_characters", "_events", "_send", "_sender", "_stalled")

    def __init__(self, send: Callable[[Event], Awaitable[None]], stalled: Callable[[], object]) -> None:
        """`stalled` is called once the client has fallen too far behind."""
        self._send, self._stalled = send, stalled
        self._events: deque[Event] = deque()
        self._characters = 0
        self._sender: asyncio.Task[None] | None = None

    def add(self, event: Event) -> None:
        if self._characters > MOST_UNSENT_CHARACTERS:
            self._stalled()
            return
        self._events.append(event)
        self._characters += len(event.get("text", ""))
        if self._sender is None:
            self._sender = asyncio.get_running_loop().create_task(self._send_all())

    async def close(self, seconds: float) -> None:
        """Give what is left some time to go."""
        if sender := self._sender:
            await asyncio.wait([sender], timeout=seconds)
            sender.cancel()

    async def _send_all(self) -> None:
        try:
            while self._events:
                event = self._events.popleft()
                self._characters -= len(event.get("text", ""))
                await self._send(event)
        except OSError:
            pass  # how ASGI says that the client has gone
        finally:
            self._sender = None
