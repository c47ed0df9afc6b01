"""Automatic pause: a page asks in advance to be paused if its socket closes or goes quiet."""

import asyncio
from collections.abc import Awaitable, Callable

SECONDS = 5  # a page that has asked speaks every two


class Silence:
    """Acts once, when a socket that is listened to has said nothing for a while or has closed."""

    def __init__(self, act: Callable[[], Awaitable[None]]) -> None:
        self._act = act
        self._listening = self._hidden = False
        self._timer: asyncio.TimerHandle | None = None
        self._acting: asyncio.Future[None] | None = None

    @property
    def lasts(self) -> bool:
        return self._hidden or (self._listening and self._timer is None)

    def listen(self, *, on: bool, hidden: bool = False) -> None:
        """A hidden page is silent already, whatever its scripts send."""
        self._listening, self._hidden = on and not hidden, on and hidden
        self.broken()

    def broken(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(SECONDS, self.begun) if self._listening else None

    def begun(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer, self._acting = None, asyncio.ensure_future(self._act())
