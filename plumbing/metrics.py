"""Figures for /metrics. Each process adds its own to a total in Redis, so any web process can answer for the site."""

import threading
from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from itertools import accumulate
from typing import Any

from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from redis import RedisError

from .realtime import bus

BOUNDS_MS = (5, 10, 25, 50, 100, 150, 250, 300, 500, 1_000, 2_500, 5_000)
TOTAL_MS = "sum"


class _Totals:
    def __init__(self, name: str, description: str) -> None:
        self._name, self._description = name, description
        self._key = f"tienlen:metrics:{name}"
        self._unsent: Counter[str] = Counter()
        self._lock = threading.Lock()

    def send(self) -> None:
        with self._lock:
            counts, self._unsent = self._unsent, Counter()
        pipeline = bus.client().pipeline()
        for field, count in counts.items():
            pipeline.hincrby(self._key, field, count)
        with suppress(RedisError):
            pipeline.execute()

    def _read(self) -> Counter[str]:
        stored: Any = bus.client().hgetall(self._key)
        return Counter({field.decode(): int(count) for field, count in stored.items()})


class Tally(_Totals):
    def add(self) -> None:
        with self._lock:
            self._unsent["count"] += 1

    def collect(self) -> CounterMetricFamily:
        return CounterMetricFamily(self._name, self._description, self._read()["count"])


class Timing(_Totals):
    def observe(self, ms: float) -> None:
        with self._lock:
            self._unsent[str(bisect_left(BOUNDS_MS, ms))] += 1
            self._unsent[TOTAL_MS] += round(ms)

    def collect(self) -> HistogramMetricFamily:
        counts = self._read()
        bounds = [*(str(ms / 1000) for ms in BOUNDS_MS), "+Inf"]
        buckets = list(zip(bounds, accumulate(counts[str(place)] for place in range(len(bounds))), strict=True))
        return HistogramMetricFamily(self._name, self._description, buckets, counts[TOTAL_MS] / 1000)
