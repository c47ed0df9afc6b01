"""The table's WebSocket."""

import time
from contextlib import suppress
from functools import partial

from django.http import HttpRequest
from msgspec.json import encode

from plumbing.refusal import Refusal
from tables.clock.metrics import MOVE_TIME
from tables.engine.deal import PASS
from tables.steps import Step, pace, pausing, play, untimed
from tables.storage import store

from . import chat
from .live import live_tables, messages
from .live.player_consumer import PlayerConsumer
from .live.room import TableRoom
from .live.silence import Silence


class TableConsumer(PlayerConsumer[TableRoom]):
    silence: Silence | None = None

    @property
    def attentive(self) -> bool:
        return not (self.silence and self.silence.lasts)

    async def enter(self, request: HttpRequest) -> None:
        self.writer = live_tables.running().writer
        self.room = await self.hub.enter(TableRoom, self.scope["url_route"]["kwargs"]["table_id"].lower(), self)
        # Read once the socket hears new lines, so a line may come twice but none is missed.
        if self.room.state and self.room.state.seat_of(self.user) is not None:
            self.push(encode(await self.hub.query(partial(chat.history, self.room.id, self.user))).decode())

    async def disconnect(self, code: int | None = None) -> None:
        if self.silence:
            self.silence.begun()
        await super().disconnect(code)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.silence:
            self.silence.broken()
        await super().receive(text_data, bytes_data)

    async def answer(self, message: messages.Message) -> None:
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
                await self.speak(partial(chat.say, room.id, user, message.text))
            case messages.Pause():
                await self._take(partial(pausing.pause, user=self.user, automatic=message.automatic))
            case messages.Resume():
                await self._take(partial(pausing.resume, user=self.user))
            case messages.PauseIfSilent():
                self._sitter()
                self.silence = self.silence or Silence(self._pause_for_silence)
                self.silence.listen(on=message.on, hidden=message.hidden)
                await self._take(partial(pausing.wish, user=self.user, on=message.on, hidden=message.hidden))
            case messages.Pace():
                await self._take(partial(pace.choose, user=self.user, fast=message.fast))
            case messages.HandToBot():
                await self._take(partial(untimed.hand_to_a_bot, user=self.user, turn=message.turn))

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
