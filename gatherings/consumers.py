"""The gathering's WebSocket."""

from functools import partial

from django.http import HttpRequest
from msgspec.json import encode

from plumbing.refusal import Refusal
from tables.live import messages
from tables.live.player_consumer import PlayerConsumer

from . import chat
from .live import presence
from .live.room import GatheringRoom


class GatheringConsumer(PlayerConsumer[GatheringRoom]):
    async def enter(self, request: HttpRequest) -> None:
        gathering_id = self.scope["url_route"]["kwargs"]["gathering_id"].lower()
        if self.user:
            await self.hub.query(partial(presence.arrive, gathering_id, self.user))
        version = request.GET.get("version", "")[:9]
        has_version = int(version) if version.isdecimal() else None
        self.room = await self.hub.enter(GatheringRoom, gathering_id, self, has_version=has_version)
        if self.room.state and self.room.state.member_of(self.user):
            self.push(encode(await self.hub.query(partial(chat.history, gathering_id, self.user))).decode())

    async def answer(self, message: messages.Message) -> None:
        if not isinstance(message, messages.Chat):
            raise Refusal("bad_message")
        assert self.room is not None
        if self.user is None:
            raise Refusal("not_seated", why="not_a_member")
        await self.speak(partial(chat.say, self.room.id, self.user, message.text))
