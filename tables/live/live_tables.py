"""What a web process does for its tables and players, beyond what the hub does for any topic."""

import asyncio
from functools import cache, partial

from accounts.services import SEEN_EVERY
from plumbing.realtime import hub
from tables import timing
from tables.clock import heartbeats
from tables.clock.metrics import MOVE_TIME
from tables.state import TableState
from tables.storage import store

from . import player_consumer, presence
from .room import TableRoom
from .writer import Writer

WATCHERS = "watchers:"


class LiveTables:
    def __init__(self, shared: hub.Hub) -> None:
        self._hub, self._loop = shared, asyncio.get_running_loop()
        self._resuming = True
        self.writer = Writer(partial(shared.take, TableRoom), alone=lambda: shared.census.alone)
        store.show_if_alone = self._show_if_alone
        shared.every(heartbeats.EVERY_MS / 1000, self._show_life)
        shared.every(hub.CHECK_SECONDS, partial(player_consumer.close_the_signed_out, shared))
        shared.every(SEEN_EVERY.total_seconds(), partial(player_consumer.note_visitors, shared))
        shared.every(hub.CHECK_SECONDS, self._count_watchers)
        shared.every(hub.CHECK_SECONDS, partial(shared.query, MOVE_TIME.send))

    def _show_if_alone(self, states: list[TableState]) -> bool:
        if alone := self._hub.census.alone:
            for state in states:
                self._loop.call_soon_threadsafe(self._hub.take, TableRoom, state)
        return alone

    async def _show_life(self) -> None:
        now = timing.now_ms()
        users = [user for room in self._hub.rooms_of(TableRoom) for user in room.to_be_stamped(now)]
        resuming, self._resuming = self._resuming, True
        await self._hub.query(partial(presence.show_life, users, resuming=resuming))
        self._resuming = False

    async def _count_watchers(self) -> None:
        census, rooms = self._hub.census, self._hub.rooms_of(TableRoom)
        here = {room.id: len(room.sockets) - len(room.seated()) for room in rooms}
        census.set_all(WATCHERS, here)
        await census.renew()
        for room, others in zip(rooms, await census.elsewhere([WATCHERS + each for each in here]), strict=True):
            room.show_watchers(here[room.id] + others)


@cache
def running() -> LiveTables:
    """Started, with the hub, by the first call. Call it on the event loop."""
    return LiveTables(hub.running())
