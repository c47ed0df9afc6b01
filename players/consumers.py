"""The socket that every page holds: the site's announcement, and a player's inbox."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from django.http import HttpRequest
from django.utils import timezone, translation
from msgspec.json import encode

from plumbing import site_info
from plumbing.models import SiteInfo
from plumbing.realtime.room import Room, Socket
from plumbing.refusal import Refusal
from tables.live import messages
from tables.live.player_consumer import PlayerConsumer

from .inbox import InboxRoom

RESTORE_TOLD_FOR = timedelta(days=1)


class Notice(NamedTuple):
    id: str
    version: int
    info: SiteInfo


class SiteRoom(Room[Notice]):
    """Nothing publishes to it: each web process finds a change within a second."""

    prefix = "site:"

    def read(self) -> Notice:
        return _notice()

    @classmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[list[Notice], list[str]]:
        return [_notice()], []

    def decode(self, published: str) -> None:
        return None

    def messages(self, state: Notice, before: Notice | None) -> Callable[[Socket], str]:
        @cache
        def message(language: str) -> str:
            with translation.override(language):
                return encode(announcement(state.info)).decode()

        return lambda socket: message(socket.language)


class NoticeConsumer(PlayerConsumer[SiteRoom]):
    counted_with = "notices:"
    inbox: InboxRoom | None = None

    async def enter(self, request: HttpRequest) -> None:
        self.room = await self.hub.enter(SiteRoom, "all", self)
        if self.user:
            self.inbox = await self.hub.enter(InboxRoom, str(self.user), self)

    async def disconnect(self, code: int | None = None) -> None:
        if self.inbox:
            await self.hub.exit(self.inbox, self)
        await super().disconnect(code)

    async def answer(self, message: messages.Message) -> None:
        raise Refusal("bad_message")


def announcement(info: SiteInfo) -> dict[str, str | int | datetime | None]:
    now = timezone.now()
    ms_left = max(0, ((info.announced_until or now) - now) // timedelta(milliseconds=1))
    text = site_info.in_readers_language(info.announcement, info.announcement_vi) if ms_left else ""
    restored = info.restored_at is not None and now - info.restored_at < RESTORE_TOLD_FOR
    return {
        "type": "announcement",
        "text": text,
        "until": info.announced_until if text else None,
        "ms_left": ms_left,
        "restored_to": info.restored_to if restored else None,
    }


def _notice() -> Notice:
    info = site_info.read()
    return Notice("all", info.version, info)
