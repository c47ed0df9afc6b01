"""The default cache, which holds rate limits and the answers to forms."""

from functools import partial
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import ConnectionPool

from plumbing.realtime import bus

LONGEST_LOCK_SECONDS = 60
FAILED: Any = object()

_local = LocMemCache("instead-of-redis", {"OPTIONS": {"MAX_ENTRIES": 10_000}})


class SharedPool(ConnectionPool):
    """Under ASGI Django makes a cache for each request, and each would open a connection of its own."""

    @classmethod
    def from_url(cls, url: str, **options: Any) -> Any:
        return bus.client().connection_pool


class SharedCache(RedisCache):
    """Redis, with this process's memory as a fallback: sign-in must neither stop nor lose its limits.

    Redis may fail between taking a lock and releasing it, or when full refuse writes and allow the rest. So a key is
    looked for in both places, and a deletion that Redis has missed is remembered.
    """

    def add(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        if _local.has_key(key, version):
            return False
        if _local.delete(f"deleted:{key}", version):
            self.delete(key, version)
        added = bus.ask(partial(super().add, key, value, timeout, version), FAILED)
        return _local.add(key, value, timeout, version) if added is FAILED else added

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        value = _local.get(key, FAILED, version)
        return bus.ask(partial(super().get, key, default, version), default) if value is FAILED else value

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        if bus.ask(partial(super().set, key, value, timeout, version), FAILED) is FAILED:
            _local.set(key, value, timeout, version)
        else:
            _local.delete(key, version)

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        if not _local.has_key(key, version):
            if (count := bus.ask(partial(super().incr, key, delta, version), FAILED)) is not FAILED:
                return int(count)
            _local.add(key, 0, version=version)
        return _local.incr(key, delta, version)

    def delete(self, key: Any, version: int | None = None) -> bool:
        if (deleted := bus.ask(partial(super().delete, key, version), FAILED)) is FAILED:
            _local.set(f"deleted:{key}", True, LONGEST_LOCK_SECONDS, version)
        return _local.delete(key, version) or deleted is True

    def clear(self) -> Any:
        """Our own keys alone. Django would empty the whole database, with its tasks."""
        _local.clear()
        redis = bus.client()
        bus.ask(lambda: [redis.delete(key) for key in redis.scan_iter(self.make_key("*"), count=1_000)], FAILED)
