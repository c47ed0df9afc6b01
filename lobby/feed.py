"""Keeping a web process's open lobbies current. About once a second, each is sent what has changed for it."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from django.utils import translation
from msgspec.json import encode

from players import following
from plumbing.realtime.hub import Hub
from plumbing.refusal import Refusal

from . import parts, viewers
from .choices import Choices
from .parts import Parts, Reading
from .viewers import Viewer

logger = logging.getLogger(__name__)

EVERY_SECONDS = 1.0
NEWCOMERS_SECONDS = 0.1  # those who come within this share a reading
SENT_AT_A_TIME = 100  # before moves get their turn

STRANGER = Viewer()
NOTHING: Parts = {}
SIGN_IN_CHANGED = '{"type":"sign_in_changed"}'


@dataclass(eq=False, slots=True)
class Lobby:
    """An open page, and what it has been sent."""

    push: Callable[[str], None]
    choices: Choices
    user: int | None
    player: str | None  # the id of the registered player for whom it was made, or ""; None if it does not say
    is_behind: Callable[[], bool] = bool
    viewer: Viewer | None = None
    own: Parts = field(default_factory=dict)
    added: Parts = field(default_factory=dict)
    shared: Parts = field(default_factory=lambda: NOTHING)


class Feed:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._open: set[Lobby] = set()
        self._new: set[Lobby] = set()
        self._task: asyncio.Task[None] | None = None

    def add(self, lobby: Lobby) -> None:
        self._open.add(lobby)
        self._new.add(lobby)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    def remove(self, lobby: Lobby) -> None:
        self._open.discard(lobby)
        self._new.discard(lobby)

    async def _run(self) -> None:
        all_due_at = 0.0
        while self._open:
            lobbies, self._new = self._new, set()
            if time.monotonic() >= all_due_at:
                lobbies, all_due_at = self._open, time.monotonic() + EVERY_SECONDS
            try:
                # One that is behind is later sent the difference from what it has.
                await self._refresh([lobby for lobby in lobbies if not lobby.is_behind()])
            except Refusal:
                pass  # logged where it happened
            except Exception:
                logger.exception("The lobby could not be drawn")
            await asyncio.sleep(max(0.01, min(NEWCOMERS_SECONDS, all_due_at - time.monotonic())))

    async def _refresh(self, lobbies: list[Lobby]) -> None:
        if not lobbies:
            return
        news = await self._hub.query(lambda: changes(lobbies))
        for sent, (lobby, message) in enumerate(news, 1):
            lobby.push(message)
            if sent % SENT_AT_A_TIME == 0:
                await asyncio.sleep(0)


def changes(lobbies: Iterable[Lobby]) -> list[tuple[Lobby, str]]:
    """The messages that bring these up to date, in order. The caller must send them all."""
    reading, looked = Reading(), _look(list(lobbies))
    # Everything is drawn before any lobby is noted as sent, as the database may fail part of the way.
    drawn = [
        (lobby, viewer, added, _own_if_changed(lobby, viewer, added), reading.shared(lobby.choices, viewer))
        for lobby, viewer, added in looked
    ]
    news: list[tuple[Lobby, str | None]] = []
    between: dict[tuple[int, int], tuple[Parts, str | None]] = {}
    for lobby, viewer, added, own, shared in drawn:
        if own is not None:
            news.append((lobby, _own_news(lobby, viewer, added, own)))
        # Lobbies with the same old and new parts share a message. The old object is kept, so its id() is not reused.
        if (pair := (id(lobby.shared), id(shared))) not in between:
            between[pair] = lobby.shared, _message(lobby.shared, shared)
        news.append((lobby, between[pair][1]))
        lobby.shared = shared
    return [(lobby, message) for lobby, message in news if message]


def _look(lobbies: list[Lobby]) -> list[tuple[Lobby, Viewer, Parts]]:
    known = viewers.read({lobby.user for lobby in lobbies if lobby.user})
    seen = [(lobby, known.get(lobby.user or 0, STRANGER)) for lobby in lobbies]
    players: dict[str, set[int]] = defaultdict(set)
    for lobby, viewer in seen:
        if lobby.user and viewer.balance is not None:
            players[lobby.choices.language].add(lobby.user)
    added: dict[str, Mapping[int, Parts]] = defaultdict(dict)
    for language, ids in players.items():
        with translation.override(language):
            added[language] = following.lobby_parts(ids)
    return [(lobby, viewer, added[lobby.choices.language].get(lobby.user or 0, NOTHING)) for lobby, viewer in seen]


def _own_if_changed(lobby: Lobby, viewer: Viewer, added: Parts) -> Parts | None:
    same = viewer == lobby.viewer and added == lobby.added
    return None if same else {**parts.own(lobby.choices, viewer), **added}


def _own_news(lobby: Lobby, viewer: Viewer, added: Parts, own: Parts) -> str | None:
    lobby.viewer, lobby.added = viewer, added
    if lobby.player not in (None, "" if viewer.balance is None else str(lobby.user)):
        return SIGN_IN_CHANGED
    before, lobby.own = lobby.own, own
    return _message(before, own)


def _message(old: Parts, new: Parts) -> str | None:
    changed = {name: _lines(old.get(name), markup) for name, markup in new.items() if markup != old.get(name)}
    return encode({"type": "lobby", "parts": changed}).decode() if changed else None


def _lines(old: str | None, new: str) -> list[str | int]:
    """A line that the page has already is given as its number in the old markup."""
    known = {} if old is None else {line: number for number, line in enumerate(old.split("\n"))}
    return [known.get(line, line) for line in new.split("\n")]
