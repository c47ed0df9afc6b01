"""The lobby with every app's parts. Its socket brings the page's notices too, so that the page needs no other."""

from functools import cache

from django.utils import translation

from gatherings.web.in_lobby import lobby_parts
from tables.live import handshake, hub
from tables.lobby import choices
from tables.lobby.feed import Feed, Lobby
from tables.lobby.parts import Additions

from .notices import NoticeConsumer
from .players import following

ADDITIONS = Additions(for_all=lobby_parts, for_players=following.lobby_parts)


class LobbyConsumer(NoticeConsumer):
    counted_with = "lobby:"
    sockets_an_address = 1_024  # a mobile network puts many strangers behind one
    lobby: Lobby | None = None

    async def enter(self) -> None:
        await super().enter()
        request = handshake.as_request(self.scope)
        with translation.override(self.language):
            self.lobby = Lobby(
                self.push, choices.read(request), self.user, request.GET.get("player"), lambda: self.behind
            )
        _feed().add(self.lobby)

    async def disconnect(self, code: int | None = None) -> None:
        if self.lobby:
            _feed().remove(self.lobby)
        await super().disconnect(code)


@cache
def _feed() -> Feed:
    return Feed(hub.running(), ADDITIONS)
