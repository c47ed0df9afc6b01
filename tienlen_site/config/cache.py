"""The cache in which rate limits are counted."""

import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError, ResponseError

REST_SECONDS = 1.0  # after Redis has not answered, so that a request does not wait for it a dozen times
LONGEST_LOCK_SECONDS = 60
FAILED = object()

_resting_until = 0.0


@cache
def _client(server: str, **options: Any) -> RedisCacheClient:
    """One a process. Django makes a cache for each request, and each would open a connection of its own."""
    return RedisCacheClient([server], **options)


class SharedCache(RedisCache):
    """Redis, or this process's memory for what Redis cannot take: sign-in must neither stop nor lose its limits.

    Redis may fail between taking a lock and releasing it, or when full refuse writes and allow the rest. So a key is
    looked for in both places, and deleted from both.
    """

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._cache = _client(server, **params["OPTIONS"])
        self._stand_in = LocMemCache("instead-of-redis", {"OPTIONS": {"MAX_ENTRIES": 10_000}})
        self._undeleted = LocMemCache("left-in-redis", {"TIMEOUT": LONGEST_LOCK_SECONDS})

    def add(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        if self._stand_in.has_key(key, version):
            return False
        if self._undeleted.has_key(key, version):
            self._delete_in_redis(key, version)
        added = _ask(partial(super().add, key, value, timeout, version))
        return self._stand_in.add(key, value, timeout, version) if added is FAILED else bool(added)

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        if (value := self._stand_in.get(key, FAILED, version)) is FAILED:
            value = _ask(partial(super().get, key, default, version))
        return default if value is FAILED else value

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        if _ask(partial(super().set, key, value, timeout, version)) is FAILED:
            self._stand_in.set(key, value, timeout, version)
        else:
            self._stand_in.delete(key, version)

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        if not self._stand_in.has_key(key, version):
            if (count := _ask(partial(super().incr, key, delta, version))) is not FAILED:
                return int(count)
            self._stand_in.add(key, 0, version=version)
        return self._stand_in.incr(key, delta, version)

    def delete(self, key: Any, version: int | None = None) -> bool:
        return self._stand_in.delete(key, version) | self._delete_in_redis(key, version)

    def clear(self) -> Any:
        """Our own keys alone. Django would empty the whole database, with its tasks."""
        self._stand_in.clear()
        self._undeleted.clear()
        redis = self._cache.get_client(write=True)
        _ask(lambda: [redis.delete(key) for key in redis.scan_iter(self.make_key("*"), count=1_000)])

    def _delete_in_redis(self, key: Any, version: int | None) -> bool:
        if (deleted := _ask(partial(super().delete, key, version))) is FAILED:
            self._undeleted.set(key, True, version=version)
            return False
        self._undeleted.delete(key, version)
        return bool(deleted)


def _ask(redis: Callable[[], Any]) -> Any:
    global _resting_until
    if time.monotonic() < _resting_until:
        return FAILED
    try:
        return redis()
    except RedisError as error:
        if not isinstance(error, ResponseError):
            _resting_until = time.monotonic() + REST_SECONDS
        return FAILED
