"""What the site's own sockets share: who is signed in, the protocol's messages and refusals, and chat."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from msgspec.json import encode

from accounts.auth import programs, signins
from accounts.services import mark_seen
from accounts.social import relations
from plumbing.realtime import handshake, hub
from plumbing.realtime.consumer import RoomConsumer
from plumbing.refusal import Refusal
from tables.web import refusals
from tables.web.serializers import Json

from . import messages

SIGNED_OUT = 4401  # a close code


class PlayerConsumer(RoomConsumer[hub.Kind]):
    sign_in: signins.AnySignIn | None = None

    def is_allowed(self, request: HttpRequest) -> bool:
        # No page can put a token on a socket, so one that has it borrows nobody's cookie.
        return handshake.is_allowed(request, any_origin=_token(request) is not None)

    async def authenticate(self, request: HttpRequest) -> int | None:
        if "watch" in request.GET:
            return None  # a television, whoever is signed in on it
        if (token := _token(request)) is not None:
            self.sign_in = await self.hub.query(partial(signins.find_program, token))
        elif session_key := request.COOKIES.get(settings.SESSION_COOKIE_NAME):
            self.sign_in = await self.hub.query(partial(signins.find, session_key))
        return self.sign_in.user_id if self.sign_in else None

    async def hear(self, text: str | None) -> None:
        if isinstance(message := messages.parse(text), messages.Ping):
            self.push('{"type":"pong"}', "pong")
        else:
            await self.answer(message)

    @abstractmethod
    async def answer(self, message: messages.Message) -> None: ...

    def refuse(self, refusal: Refusal) -> None:
        with translation.override(self.language):
            self.push(encode({"type": "error", **refusals.describe(refusal)}).decode())

    async def speak(self, say: Callable[[], Json]) -> None:
        """Store a line of chat, and tell all in the room but those who block its author."""
        assert self.room is not None
        line, blockers = await self.hub.query(lambda: (say(), relations.blockers_of(self.user or 0)))
        await self.hub.tell(self.room, encode(line).decode(), blockers)


async def close_the_signed_out(shared: hub.Hub) -> None:
    signed_in = {each: each.sign_in for each in shared.sockets() if isinstance(each, PlayerConsumer) and each.sign_in}
    if signed_in and (ended := await shared.query(partial(signins.ended, set(signed_in.values())))):
        for consumer, sign_in in signed_in.items():
            if sign_in in ended:
                consumer.shut(SIGNED_OUT)


async def note_visitors(shared: hub.Hub) -> None:
    if users := {socket.user for socket in shared.sockets() if socket.user}:
        await shared.query(partial(mark_seen, users))


def _token(request: HttpRequest) -> str | None:
    return programs.token_in(request.META.get("HTTP_AUTHORIZATION", ""))
