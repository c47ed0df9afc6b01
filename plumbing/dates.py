"""The present, for whatever is dated as it is stored. A block of work may be given a clock of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

Clock = Callable[[], datetime]

_clock: ContextVar[Clock | None] = ContextVar("clock", default=None)


def now() -> datetime:
    clock = _clock.get()
    return clock() if clock else datetime.now(UTC)


@contextmanager
def by(clock: Clock) -> Iterator[None]:
    """For this thread alone."""
    token = _clock.set(clock)
    try:
        yield
    finally:
        _clock.reset(token)
