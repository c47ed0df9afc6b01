"""A web process's one Redis subscription, with a channel for each topic that has a room there."""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from . import bus
from .cancellation import raise_if_cancelled

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 0.25
QUIET_SECONDS = bus.QUIET_SECONDS
# redis-py can raise the last two when Redis dies while one task reads a connection and another writes to it.
OUTAGES = (RedisError, OSError, RuntimeError, AttributeError)


class Subscriber:
    def __init__(self, redis: Redis, topics: Collection[str], on_message: Callable[[str, bytes], None]) -> None:
        """`topics` is a live view of the rooms, read again after each outage."""
        self._redis = redis
        self._topics = topics
        self._on_message = on_message
        self._pubsub: PubSub | None = None
        self._hearing = False
        self._in_order = asyncio.Lock()
        self._in_doubt = False  # a change failed, so the subscription is to be made anew

    async def follow(self, topic: str) -> None:
        """Subscribe or unsubscribe, by whether the topic has a room now."""
        async with self._in_order:
            if pubsub := self._pubsub:
                change = pubsub.subscribe if topic in self._topics else pubsub.unsubscribe
                try:
                    await change(bus.TOPIC_CHANNEL + topic)
                except OUTAGES:
                    self._in_doubt = True

    async def run(self) -> None:
        while True:
            try:
                async with self._redis.pubsub() as pubsub:
                    await self._listen(pubsub)
            except OUTAGES as error:
                if self._hearing:
                    logger.warning("Redis is gone, so rooms follow the database until it is back: %s", error)
                # The pool's other connections are likely to have gone the same way.
                with suppress(*OUTAGES):
                    await self._redis.connection_pool.disconnect(inuse_connections=False)
            except Exception:
                logger.exception("The subscription failed")
            self._pubsub, self._hearing = None, False
            raise_if_cancelled()
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen(self, pubsub: PubSub) -> None:
        await pubsub.subscribe(bus.WEB_CHANNEL)
        async with self._in_order:
            self._pubsub, self._in_doubt = pubsub, False
            if self._topics:
                await pubsub.subscribe(*(bus.TOPIC_CHANNEL + topic for topic in self._topics))
        while not self._in_doubt:
            raise_if_cancelled()
            message = await pubsub.get_message(timeout=QUIET_SECONDS) or await self._echo(pubsub)
            self._hearing = True
            if message["type"] == "message" and (channel := message["channel"].decode()) != bus.WEB_CHANNEL:
                try:
                    self._on_message(channel.removeprefix(bus.TOPIC_CHANNEL), message["data"])
                except Exception:  # one room's fault, and none of Redis's
                    logger.exception("A message on %s could not be handled", channel)

    async def _echo(self, pubsub: PubSub) -> Any:
        """A failover can leave a connection open and silent, and redis-py's own check never waits for its answer."""
        await self._redis.publish(bus.WEB_CHANNEL, "")
        if message := await pubsub.get_message(timeout=bus.QUIET_SECONDS):
            return message
        raise TimeoutError("the subscription has fallen silent")
