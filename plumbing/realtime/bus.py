"""Redis pub/sub between processes. Messages may be lost, so rooms also check their versions."""

import os
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn, TypeVar

from django.conf import settings
from redis import Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

# Channels span all of a Redis's databases, which other sites may use.
_SITE = f"tienlen:{parse_url(settings.REDIS_URL).get('db', 0)}"
TOPIC_CHANNEL = f"{_SITE}:topic:"  # before a topic's name
WEB_CHANNEL = f"{_SITE}:web"  # every web process subscribes, so Redis knows at once when none is left
CLOCK_CHANNEL = f"{_SITE}:clock"  # something is due already, and need not wait for the next sweep
PROBE = f"{_SITE}:probe"
NOTE = "chat"  # stands where a state's message has its version

# A stalled Redis must not stall play.
TIMEOUTS: dict[str, Any] = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
REST_SECONDS = 1.0
QUIET_SECONDS = 2.0  # before a subscriber makes sure that it can still hear

Value = TypeVar("Value")

_resting_until = 0.0


@cache
def client() -> Redis:
    # The one retry replaces a connection that a restart of Redis has broken.
    return Redis.from_url(settings.REDIS_URL, retry=Retry(NoBackoff(), 1), **TIMEOUTS)


os.register_at_fork(after_in_child=client.cache_clear)  # another thread may have held its lock


def ask(command: Callable[[], Value], otherwise: Value) -> Value:
    """A circuit breaker: once Redis has failed to answer, this process does not wait for it again for a second."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return otherwise
    try:
        return command()
    except RedisError as error:
        if not isinstance(error, ResponseError):  # a refusal is an answer
            _resting_until = time.monotonic() + REST_SECONDS
        return otherwise


def state_message(topic: str, version: int, stored: str) -> tuple[str, str]:
    """The version comes first, so that a room which has it already need not decode the state."""
    return TOPIC_CHANNEL + topic, f"{version} {stored}"


def note_message(topic: str, origin: str, text: str, not_for: Collection[int] = ()) -> tuple[str, str]:
    """For what has no version, such as a line of chat. `origin` is the process that has shown it already."""
    return TOPIC_CHANNEL + topic, f"{NOTE} {','.join([origin, *map(str, not_for)])} {text}"


def publish(messages: Sequence[tuple[str, str]]) -> None:
    if messages:
        pipeline = client().pipeline(transaction=False)
        for channel, message in messages:
            pipeline.publish(channel, message)
        ask(pipeline.execute, [])


def hear_calls_for_the_clock(wake: Callable[[], None]) -> NoReturn:
    while True:
        with suppress(RedisError, OSError), client().pubsub() as pubsub:
            pubsub.subscribe(CLOCK_CHANNEL)
            # A connection that does not even hear our own call is given up.
            while pubsub.get_message(timeout=QUIET_SECONDS) or (
                client().publish(CLOCK_CHANNEL, "") and pubsub.get_message(timeout=QUIET_SECONDS)
            ):
                wake()
        time.sleep(REST_SECONDS)


def no_web_process_listens() -> bool:
    """True only where Redis is up and says so."""
    counts: Any = ask(lambda: client().pubsub_numsub(WEB_CHANNEL), None)
    return counts is not None and not counts[0][1]


def probe() -> None:
    """Use Redis as the site does: a channel, and a key as for tasks and limits. Raises RedisError."""
    client().publish(PROBE, "")
    client().set(PROBE, "", ex=1)


def alive() -> bool:
    try:
        probe()
    except RedisError:
        return False
    return True
