"""All the rooms of one web process, of every kind of topic, and what they share."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error
from redis.asyncio import BlockingConnectionPool, Redis

from plumbing.db import long_connections
from plumbing.refusal import Refusal

from . import bus
from .cancellation import raise_if_cancelled
from .census import Census
from .room import Room, Socket, State
from .subscriber import Subscriber

logger = logging.getLogger(__name__)

Value = TypeVar("Value")
Kind = TypeVar("Kind", bound=Room[Any])

CHECK_SECONDS = 1.0
UNAVAILABLE = 4503  # a close code


class Hub:
    def __init__(self) -> None:
        pool = BlockingConnectionPool.from_url(settings.REDIS_URL, max_connections=8, timeout=1, **bus.TIMEOUTS)
        redis = Redis(connection_pool=pool)
        self.rooms: dict[str, Room[Any]] = {}  # by topic
        self.census = Census(redis)
        self._subscriber = Subscriber(redis, self.rooms, self._hear)
        # Several, as a write may wait on a locked database while reads go on.
        self._threads = ThreadPoolExecutor(4, "database")
        self._tasks = [asyncio.create_task(self._subscriber.run())]
        self._kinds: set[type[Room[Any]]] = set()

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        self._tasks.append(asyncio.create_task(_every(seconds, work)))

    async def query(self, work: Callable[[], Value]) -> Value:
        """Use the database off the event loop. Raises Refusal while it is down."""
        return await asyncio.wrap_future(self._threads.submit(_refusing_on_error, work))

    def rooms_of(self, kind: type[Kind]) -> list[Kind]:
        return [room for room in self.rooms.values() if isinstance(room, kind)]

    async def enter(self, kind: type[Kind], id: str, socket: Socket, *, has_version: int | None = None) -> Kind:
        if kind not in self._kinds:
            self._kinds.add(kind)
            self.every(CHECK_SECONDS, partial(self._catch_up, kind))
        new = kind(id)
        room = self.rooms.setdefault(new.topic, new)
        assert isinstance(room, kind)
        room.arriving += 1
        try:
            # Subscribed before the read, so that no change falls between the two.
            if room is new:
                await self._subscriber.follow(room.topic)
            room.admit(socket, await self.query(room.read), has_version=has_version)
        finally:
            room.arriving -= 1
            await self._drop_if_empty(room)
        return room

    async def exit(self, room: Room[Any], socket: Socket) -> None:
        del room.sockets[socket]
        await self._drop_if_empty(room)

    def take(self, kind: type[Room[State]], state: State) -> None:
        if room := self.rooms.get(kind.prefix + state.id):
            room.take(state)

    async def tell(self, room: Room[Any], note: str, not_for: Collection[int] = ()) -> None:
        """The topic's rooms in every process."""
        room.tell(note, not_for)
        await self.query(partial(bus.publish, [bus.note_message(room.topic, self.census.key, note, not_for)]))

    async def _drop_if_empty(self, room: Room[Any]) -> None:
        if not room.sockets and not room.arriving:
            del self.rooms[room.topic]
            await self._subscriber.follow(room.topic)

    def _hear(self, topic: str, message: bytes) -> None:
        if (room := self.rooms.get(topic)) is None:
            return
        label, _, body = message.decode().partition(" ")
        if label == bus.NOTE:
            head, _, note = body.partition(" ")
            origin, *not_for = head.split(",")
            if origin != self.census.key:
                room.tell(note, set(map(int, not_for)))
        elif int(label) > room.version and (state := room.decode(body)):
            room.take(state)

    def sockets(self) -> list[Socket]:
        return [socket for room in self.rooms.values() for socket in room.sockets]

    async def _catch_up(self, kind: type[Room[Any]]) -> None:
        if versions := {room.id: room.version for room in self.rooms_of(kind) if room.state}:
            states, gone = await self.query(partial(kind.missed, versions))
            for state in states:
                self.take(kind, state)
            for room in filter(None, (self.rooms.get(kind.prefix + each) for each in gone)):
                for socket in room.sockets:
                    socket.shut(UNAVAILABLE)  # it learns why on connecting again


@cache
def running() -> Hub:
    """This process's hub, started by the first call. Call it on the event loop."""
    return Hub()


def _refusing_on_error(work: Callable[[], Value]) -> Value:
    try:
        long_connections.check_if_another_failed()
        return work()
    except Error as error:
        logger.warning("The database failed: %s", error)
        long_connections.reconnect()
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
        raise_if_cancelled()
        await asyncio.sleep(max(0.05, began + seconds - time.monotonic()))
