"""The rate limit on one socket's messages: a sliding window of one second."""

from collections import deque

PER_SECOND = 20
# A burst is only refused. A client that keeps it up is cut off.
FLOOD = 500
FLOOD_FORGIVEN_AFTER = 10.0


class Throttle:
    __slots__ = ("_refused", "_refused_at", "_times")

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=PER_SECOND)
        self._refused = 0
        self._refused_at = 0.0

    def admits(self, now: float) -> bool:
        if len(self._times) < PER_SECOND or now - self._times[0] >= 1:
            self._times.append(now)
            return True
        self._refused = 1 if now - self._refused_at > FLOOD_FORGIVEN_AFTER else self._refused + 1
        self._refused_at = now
        return False

    @property
    def flooding(self) -> bool:
        return self._refused > FLOOD
