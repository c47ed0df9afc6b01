"""The lobby's WebSocket. It brings the page's notices too, so that the page needs no other."""

from functools import cache

from django.http import HttpRequest
from django.utils import translation

from players.consumers import NoticeConsumer
from plumbing.realtime import hub

from . import choices
from .feed import Feed, Lobby


class LobbyConsumer(NoticeConsumer):
    counted_with = "lobby:"
    sockets_an_address = 1_024  # a mobile network puts many strangers behind one
    lobby: Lobby | None = None

    async def enter(self, request: HttpRequest) -> None:
        await super().enter(request)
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
    return Feed(hub.running())
