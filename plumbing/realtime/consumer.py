"""The base of every consumer: its receive loop, its send queue and its limits."""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, Generic

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import HttpRequest

from plumbing.http.rate_limits import address_of
from plumbing.refusal import Refusal

from . import handshake, hub
from .census import ALL_SOCKETS
from .send_queue import Event, SendQueue
from .throttle import Throttle

SOCKETS_AN_ACCOUNT = 8
GOODBYE_SECONDS = 2

TOO_MUCH = 4429


class RoomConsumer(AsyncWebsocketConsumer, Generic[hub.Kind]):
    user: int | None = None
    room: hub.Kind | None = None
    counted_as: str | None = None
    open = False
    counted_with = ""  # sockets of another kind have a limit of their own
    sockets_an_address = 256  # for those who are not signed in: a whole gathering may share one, and reconnect

    @property
    def attentive(self) -> bool:
        return True

    @property
    def behind(self) -> bool:
        return self._queue.behind

    async def __call__(
        self,
        scope: Event,
        receive: Callable[[], Awaitable[Event]],
        send: Callable[[Event], Coroutine[Any, Any, None]],
    ) -> None:
        # Channels' own loop makes a task and a thread hop for each message, which cost more than the move does.
        self.scope, self.base_send = scope, send
        self._queue = SendQueue(send, give_up=partial(self._give_up, asyncio.current_task()))
        try:
            await receive()
            await self.connect()
            while self.open and (event := await receive())["type"] == "websocket.receive":
                await self.receive(event.get("text"), event.get("bytes"))
        except asyncio.CancelledError:
            if self.open:
                raise
        finally:
            self.open = False
            await self.disconnect()
            await self._queue.close(GOODBYE_SECONDS)

    async def connect(self) -> None:
        request = handshake.as_request(self.scope)
        if not self.is_allowed(request):
            await self.close()
            return
        self.hub, self.language, self.throttle = hub.running(), handshake.language_of(request), Throttle()
        await self.accept()
        self.open = True
        try:
            self.user = await self.authenticate(request)
            await self._count_in(address_of(request))
            await self.enter(request)
        except Refusal as refusal:
            self.refuse(refusal)
            self.shut(4000 + refusal.status)

    async def disconnect(self, code: int | None = None) -> None:
        if self.counted_as:
            self.hub.census.add(self.counted_as, -1)
            self.hub.census.add(ALL_SOCKETS, -1)
        if self.room:
            await self.hub.exit(self.room, self)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            if settings.TIENLEN_RATE_LIMITS and not self.throttle.admits(time.monotonic()):
                raise Refusal("rate_limited")
            await self.hear(text_data)
        except Refusal as refusal:
            self.refuse(refusal)
            if self.throttle.flooding:
                self.shut(TOO_MUCH)

    def push(self, text: str, kind: str | None = None) -> None:
        if self.open:
            self._queue.add({"type": "websocket.send", "text": text}, kind)

    def shut(self, code: int) -> None:
        if self.open:
            self._queue.add({"type": "websocket.close", "code": code})
        self.open = False

    # For subclasses. The coroutines may raise Refusal.

    @abstractmethod
    def is_allowed(self, request: HttpRequest) -> bool: ...

    @abstractmethod
    async def authenticate(self, request: HttpRequest) -> int | None: ...

    @abstractmethod
    async def enter(self, request: HttpRequest) -> None:
        """Set `room`."""

    @abstractmethod
    async def hear(self, text: str | None) -> None: ...

    @abstractmethod
    def refuse(self, refusal: Refusal) -> None: ...

    async def _count_in(self, address: str) -> None:
        census = self.hub.census
        self.counted_as = self.counted_with + (f"user:{self.user}" if self.user else f"address:{address}")
        census.add(ALL_SOCKETS, 1)
        here = census.add(self.counted_as, 1)
        if settings.TIENLEN_RATE_LIMITS:
            [elsewhere] = await census.elsewhere([self.counted_as])
            if here + elsewhere > (SOCKETS_AN_ACCOUNT if self.user else self.sockets_an_address):
                raise Refusal("rate_limited", why="too_many_sockets")

    def _give_up(self, listening: "asyncio.Task[Any] | None") -> None:
        """The server drops a connection whose consumer has ended."""
        was_open, self.open = self.open, False
        if listening and was_open:
            listening.cancel()
