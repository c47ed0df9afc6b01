"""Counts of open sockets across all web processes.

Each process keeps its own in a Redis hash that expires unless renewed, so a killed process stops counting
by itself. Without Redis a process knows only its own.
"""

import secrets
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from redis import Redis as BlockingRedis
from redis import RedisError
from redis.asyncio import Redis

PROCESSES = "tienlen:census"
LIFE_SECONDS = 3
ALL_SOCKETS = "sockets"


def open_sockets(redis: BlockingRedis) -> int:
    processes: Any = redis.zrange(PROCESSES, 0, -1)
    counts: list[Any] = [redis.hget(process, ALL_SOCKETS) for process in processes]
    return sum(int(count or 0) for count in counts)


class Census:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self.key = f"{PROCESSES}:{secrets.token_hex(8)}"
        self._own: Counter[str] = Counter()
        self._unsent: set[str] = set()
        self._peers: list[bytes] = []
        self._renewals_alone = 0

    @property
    def alone(self) -> bool:
        """No other web process has been counted for as long as a count lives."""
        return self._renewals_alone >= LIFE_SECONDS

    def add(self, name: str, change: int) -> int:
        """Returns this process's count."""
        self._own[name] += change
        self._unsent.add(name)
        return self._own[name] or self._own.pop(name)

    def set_all(self, prefix: str, counts: Mapping[str, int]) -> None:
        """Replace every count whose name has a prefix."""
        named = {prefix + name: count for name, count in counts.items() if count}
        for name in {*named, *(name for name in self._own if name.startswith(prefix))}:
            if change := named.get(name, 0) - self._own[name]:
                self.add(name, change)

    async def elsewhere(self, names: Sequence[str]) -> list[int]:
        """Each name's count in the other processes."""
        if names and self._peers:
            with suppress(RedisError, OSError):
                await self._send()
                pipeline = self._redis.pipeline(transaction=False)
                for peer in self._peers:
                    pipeline.hmget(peer, names)
                return [sum(int(n or 0) for n in counts) for counts in zip(*await pipeline.execute(), strict=True)]
        return [0] * len(names)

    async def renew(self) -> None:
        now = time.time()
        pipeline = self._redis.pipeline(transaction=False)
        pipeline.expire(self.key, LIFE_SECONDS)
        pipeline.zadd(PROCESSES, {self.key: now})
        pipeline.zremrangebyscore(PROCESSES, 0, now - LIFE_SECONDS)
        pipeline.zrange(PROCESSES, 0, -1)
        try:
            kept, *_, processes = await pipeline.execute()
            self._peers = [key for key in processes if key != self.key.encode()]
            self._renewals_alone = 0 if self._peers else self._renewals_alone + 1
            if not kept:
                self._unsent.update(self._own)
            await self._send()
        except (RedisError, OSError):
            self._peers, self._renewals_alone = [], 0

    async def _send(self) -> None:
        names, self._unsent = self._unsent, set()
        if not names:
            return
        pipeline = self._redis.pipeline(transaction=False)
        if counts := {name: self._own[name] for name in names if name in self._own}:
            pipeline.hset(self.key, mapping=counts)  # type: ignore[arg-type]
        if gone := names - counts.keys():
            pipeline.hdel(self.key, *gone)
        pipeline.expire(self.key, LIFE_SECONDS)
        try:
            await pipeline.execute()
        except (RedisError, OSError):
            self._unsent |= names
            raise
