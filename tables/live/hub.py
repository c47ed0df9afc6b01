"""All the rooms of one web process, and what they share."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

from django.conf import settings
from django.db import Error
from msgspec.json import encode
from redis.asyncio import BlockingConnectionPool, Redis

from accounts import signins
from accounts.services import SEEN_EVERY, mark_seen
from tables import bus, chat, database, heartbeats, store
from tables.metrics import MOVE_TIME
from tables.state import TableState
from tables.steps import Refusal

from . import upkeep
from .census import Census
from .room import Room, Socket
from .subscriber import Subscriber
from .writer import Writer

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

CHECK_SECONDS = 1.0
SIGNED_OUT, UNAVAILABLE = 4401, 4503
WATCHERS = "watchers:"


class Hub:
    def __init__(self) -> None:
        pool = BlockingConnectionPool.from_url(settings.REDIS_URL, max_connections=8, timeout=1, **bus.TIMEOUTS)
        redis = Redis(connection_pool=pool)
        self.rooms: dict[str, Room] = {}
        self.census = Census(redis)
        self.writer = Writer(self._take, alone=lambda: self.census.alone)
        self._subscriber = Subscriber(redis, self.rooms, self._hear)
        # Several, as a write may wait on a locked database while reads go on.
        self._threads = ThreadPoolExecutor(4, "database")
        self._resuming = True
        self._tasks = [
            asyncio.create_task(self._subscriber.run()),
            asyncio.create_task(_every(heartbeats.EVERY_MS / 1000, self._show_life)),
            asyncio.create_task(_every(CHECK_SECONDS, self._check_rooms)),
            asyncio.create_task(_every(CHECK_SECONDS, self._count_watchers)),
            asyncio.create_task(_every(CHECK_SECONDS, partial(self.query, MOVE_TIME.send))),
            asyncio.create_task(_every(SEEN_EVERY.total_seconds(), self._note_visitors)),
        ]

    async def query(self, work: Callable[[], Value]) -> Value:
        """Use the database off the event loop. Raises Refusal while it is down."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, _refusing_on_error, work)

    async def enter(self, table_id: str, socket: Socket) -> Room:
        room = self.rooms.get(table_id)
        is_new = room is None
        room = self.rooms[table_id] = room or Room(table_id)
        room.arriving += 1
        try:
            # Subscribed before the read, so that no change falls between the two.
            if is_new:
                await self._subscriber.follow(table_id)
            room.admit(socket, await self.query(partial(store.read, table_id)))
        finally:
            room.arriving -= 1
            await self._drop_if_empty(room)
        return room

    async def exit(self, room: Room, socket: Socket) -> None:
        room.sockets.remove(socket)
        await self._drop_if_empty(room)

    async def say(self, room: Room, user: int, text: str) -> None:
        line = encode(await self.query(partial(chat.say, room.id, user, text))).decode()
        room.tell_the_seated(line)
        await self.query(partial(bus.publish, [bus.chat_message(room.id, self.census.key, line)]))

    async def _drop_if_empty(self, room: Room) -> None:
        if not room.sockets and not room.arriving:
            del self.rooms[room.id]
            await self._subscriber.follow(room.id)

    def _take(self, state: TableState) -> None:
        if room := self.rooms.get(state.id):
            room.take(state)

    def _hear(self, table_id: str, message: bytes) -> None:
        label, _, body = message.partition(b" ")
        if (room := self.rooms.get(table_id)) is None:
            return
        if label == bus.CHAT.encode():
            origin, _, line = body.decode().partition(" ")
            if origin != self.census.key:
                room.tell_the_seated(line)
        elif int(label) > room.version:
            for state in store.readable([body.decode()]):
                room.take(state)

    def _sockets(self) -> list[Socket]:
        return [socket for room in self.rooms.values() for socket in room.sockets]

    async def _show_life(self) -> None:
        waiting = [
            socket.user
            for room in self.rooms.values()
            if room.state and room.state.status == "waiting"
            for socket in room.sockets
            if socket.user and room.state.seat_of(socket.user) is not None
        ]
        resuming, self._resuming = self._resuming, True
        await self.query(partial(upkeep.show_life, waiting, resuming=resuming))
        self._resuming = False

    async def _check_rooms(self) -> None:
        if not self.rooms:
            return
        versions = {room.id: room.version for room in self.rooms.values() if room.state}
        sign_ins = {socket.sign_in for socket in self._sockets() if socket.sign_in}
        (missed, set_aside), ended = await self.query(lambda: (upkeep.missed(versions), signins.ended(sign_ins)))
        if ended:
            for socket in self._sockets():
                if socket.sign_in in ended:
                    socket.shut(SIGNED_OUT)
        for state in missed:
            self._take(state)
        for room in filter(None, map(self.rooms.get, set_aside)):
            for socket in room.sockets:
                socket.shut(UNAVAILABLE)  # it learns why on connecting again

    async def _count_watchers(self) -> None:
        here = {room.id: room.watchers_here() for room in self.rooms.values()}
        self.census.set_all(WATCHERS, here)
        await self.census.renew()
        elsewhere = await self.census.elsewhere([WATCHERS + table_id for table_id in here])
        for (table_id, count), others in zip(here.items(), elsewhere, strict=True):
            if room := self.rooms.get(table_id):
                room.show_watchers(count + others)

    async def _note_visitors(self) -> None:
        if users := {socket.user for socket in self._sockets() if socket.user}:
            await self.query(partial(mark_seen, users))


@cache
def running() -> Hub:
    """This process's hub, started by the first call. Call it on the event loop."""
    return Hub()


def _refusing_on_error(work: Callable[[], Value]) -> Value:
    try:
        return work()
    except Error as error:
        logger.warning("The database failed: %s", error)
        database.reconnect()
        raise Refusal("unavailable") from None


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        began = time.monotonic()
        try:
            await work()
        except Refusal:
            pass  # logged where it happened
        except Exception:
            logger.exception("Upkeep failed")
        await asyncio.sleep(max(0.05, began + seconds - time.monotonic()))
