"""What every WebSocket does, whatever its room: who is there, its limits, and its refusals."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, Generic

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation
from msgspec.json import encode

from accounts import relations, signins
from plumbing.refusal import Refusal
from tables.web import refusals

from . import handshake, hub, messages
from .census import ALL_SOCKETS
from .send_queue import Event, SendQueue
from .throttle import Throttle

SOCKETS_AN_ACCOUNT = 8
GOODBYE_SECONDS = 2

TOO_MUCH = 4429
PONG = '{"type":"pong"}'


class RoomConsumer(AsyncWebsocketConsumer, Generic[hub.Kind]):
    sign_in: signins.AnySignIn | None = None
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
        opening = handshake.read(self.scope)
        if opening is None:
            await self.close()
            return
        self.hub, self.language, self.throttle = hub.running(), opening.language, Throttle()
        await self.accept()
        self.open = True
        try:
            if opening.token is not None:
                self.sign_in = await self.hub.query(partial(signins.find_program, opening.token))
            elif opening.session_key:
                self.sign_in = await self.hub.query(partial(signins.find, opening.session_key))
            self.user = self.sign_in.user_id if self.sign_in else None
            await self._count_in(opening.address)
            await self.enter()
        except Refusal as refusal:
            self._refuse(refusal)
            self.shut(4000 + refusals.status(refusal))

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
            if isinstance(message := messages.parse(text_data), messages.Ping):
                self.push(PONG, "pong")
            else:
                await self.answer(message)
        except Refusal as refusal:
            self._refuse(refusal)
            if self.throttle.flooding:
                self.shut(TOO_MUCH)

    def push(self, text: str, kind: str | None = None) -> None:
        if self.open:
            self._queue.add({"type": "websocket.send", "text": text}, kind)

    def shut(self, code: int) -> None:
        if self.open:
            self._queue.add({"type": "websocket.close", "code": code})
        self.open = False

    async def speak(self, say: Callable[[], Event]) -> None:
        """Store a line of chat, and tell all in the room but those who block its author."""
        assert self.room is not None
        line, blockers = await self.hub.query(lambda: (say(), relations.blockers_of(self.user or 0)))
        await self.hub.tell(self.room, encode(line).decode(), blockers)

    async def enter(self) -> None:
        """Set `room`. Raises Refusal."""
        raise NotImplementedError

    async def answer(self, message: messages.Message) -> None:
        """Raises Refusal."""
        raise NotImplementedError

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

    def _refuse(self, refusal: Refusal) -> None:
        with translation.override(self.language):
            self.push(encode({"type": "error", **refusals.describe(refusal)}).decode())
