"""The table's WebSocket."""

import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation
from msgspec.json import encode

from accounts import signins
from plumbing.refusal import Refusal
from tables.clock.metrics import MOVE_TIME
from tables.engine.deal import PASS
from tables.steps import Step, pace, pausing, play
from tables.storage import store
from tables.web import refusals

from . import chat, handshake, hub, live_tables, messages
from .census import ALL_SOCKETS
from .silence import Silence
from .table_room import TableRoom
from .throttle import Throttle

Event = dict[str, Any]

SOCKETS_AN_ACCOUNT = 8
SOCKETS_AN_ADDRESS = 64  # for watchers who are not signed in

TOO_MUCH = 4429
PONG = '{"type":"pong"}'


class TableConsumer(AsyncWebsocketConsumer):
    sign_in: signins.SignIn | None = None
    user: int | None = None
    room: TableRoom | None = None
    counted_as: str | None = None
    silence: Silence | None = None
    open = False

    async def __call__(
        self,
        scope: Event,
        receive: Callable[[], Awaitable[Event]],
        send: Callable[[Event], Coroutine[Any, Any, None]],
    ) -> None:
        # Channels' own loop makes a task and a thread hop for each message, which cost more than the move does.
        self.scope, self.base_send = scope, send
        try:
            await receive()
            await self.connect()
            while self.open and (event := await receive())["type"] == "websocket.receive":
                await self.receive(event.get("text"), event.get("bytes"))
        finally:
            self.open = False
            await self.disconnect()

    async def connect(self) -> None:
        opening = handshake.read(self.scope)
        if opening is None:
            await self.close()
            return
        self.hub, self.language, self.throttle = hub.running(), opening.language, Throttle()
        self.writer = live_tables.running().writer
        await self.accept()
        self.open = True
        try:
            self.sign_in = await self.hub.query(partial(signins.find, opening.session_key))
            self.user = self.sign_in.user_id if self.sign_in else None
            await self._count_in(opening.address)
            self.room = await self.hub.enter(TableRoom, self.scope["url_route"]["kwargs"]["table_id"].lower(), self)
            # Read once the socket hears new lines, so a line may come twice but none is missed.
            if self.room.state and self.room.state.seat_of(self.user) is not None:
                self.push(encode(await self.hub.query(partial(chat.history, self.room.id))).decode())
        except Refusal as refusal:
            self._refuse(refusal)
            self.shut(4000 + refusals.status(refusal))

    async def disconnect(self, code: int | None = None) -> None:
        if self.silence:
            self.silence.begun()
        if self.counted_as:
            self.hub.census.add(self.counted_as, -1)
            self.hub.census.add(ALL_SOCKETS, -1)
        if self.room:
            await self.hub.exit(self.room, self)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.silence:
            self.silence.broken()
        try:
            if settings.TIENLEN_RATE_LIMITS and not self.throttle.admits(time.monotonic()):
                raise Refusal("rate_limited")
            await self._answer(messages.parse(text_data))
        except Refusal as refusal:
            self._refuse(refusal)
            if self.throttle.flooding:
                self.shut(TOO_MUCH)

    def push(self, text: str) -> None:
        self._send_now({"type": "websocket.send", "text": text})

    def shut(self, code: int) -> None:
        self._send_now({"type": "websocket.close", "code": code})
        self.open = False

    async def _answer(self, message: messages.Message) -> None:
        match message:
            case messages.Play():
                await self._take(partial(play.player_move, user=self.user, turn=message.turn, cards=message.held()))
            case messages.Pass():
                await self._take(partial(play.player_move, user=self.user, turn=message.turn, cards=PASS))
            case messages.Back():
                await self._take(partial(play.come_back, user=self.user))
            case messages.Seed():
                seed = bytes.fromhex(message.seed)
                await self._take(partial(play.offer_seed, user=self.user, seed=seed, meant_for=message.commitment))
            case messages.Chat():
                room, user = self._sitter()
                line = await self.hub.query(partial(chat.say, room.id, user, message.text))
                await self.hub.tell(room, encode(line).decode())
            case messages.Pause():
                await self._take(partial(pausing.pause, user=self.user, automatic=message.automatic))
            case messages.Resume():
                await self._take(partial(pausing.resume, user=self.user))
            case messages.PauseIfSilent():
                self._sitter()
                self.silence = self.silence or Silence(self._pause_for_silence)
                self.silence.listen(on=message.on)
            case messages.Pace():
                await self._take(partial(pace.choose, user=self.user, fast=message.fast))
            case messages.Ping():
                self.push(PONG)

    async def _take(self, step: Step) -> None:
        room, _ = self._sitter()
        began = time.monotonic()
        await self.writer.submit(store.Change(room.id, step, room.state))
        MOVE_TIME.observe(1000 * (time.monotonic() - began))

    async def _pause_for_silence(self) -> None:
        with suppress(Refusal):  # others may have come since
            await self._take(partial(pausing.pause, user=self.user, automatic=True))

    def _sitter(self) -> tuple[TableRoom, int]:
        """Refuses those who cannot have a seat, whatever the database says, so that watchers cost it nothing."""
        room = self.room
        assert room is not None
        assert room.state is not None
        state = room.state
        may_have_just_sat = state.status == "waiting" or state.drop_in or state.seat_left_by(self.user) is not None
        if self.user is None or (state.seat_of(self.user) is None and not may_have_just_sat):
            raise Refusal("not_seated")
        return room, self.user

    async def _count_in(self, address: str) -> None:
        census = self.hub.census
        self.counted_as = f"user:{self.user}" if self.user else f"address:{address}"
        census.add(ALL_SOCKETS, 1)
        here = census.add(self.counted_as, 1)
        if settings.TIENLEN_RATE_LIMITS:
            [elsewhere] = await census.elsewhere([self.counted_as])
            if here + elsewhere > (SOCKETS_AN_ACCOUNT if self.user else SOCKETS_AN_ADDRESS):
                raise Refusal("rate_limited", why="too_many_sockets")

    def _refuse(self, refusal: Refusal) -> None:
        with translation.override(self.language):
            self.push(encode({"type": "error", **refusals.describe(refusal)}).decode())

    def _send_now(self, event: Event) -> None:
        """Send without yielding, so that states keep their order and no client can hold up its room."""
        if not self.open:
            return
        sending = self.base_send(event)
        try:
            sending.send(None)
        except StopIteration:
            return
        except OSError:
            pass  # how ASGI says that the client has gone
        # A server only makes a send wait when the client has stopped reading.
        sending.close()
        self.open = False
