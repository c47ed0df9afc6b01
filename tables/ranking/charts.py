"""A rating's latest sessions, or any other run of points, laid out for an SVG of 320 by 130."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from tables import timing
from tables.models import Rating

from .ratings import FIRST_POINTS

SESSIONS = 100
LEFT, RIGHT, TOP, BOTTOM = 40, 314, 8, 108
STEPS = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]
MOST_LINES = 5


class Chart(NamedTuple):
    points: str  # of a polyline
    lines: list[tuple[int, int]]  # a round rating, and its height
    low: int
    high: int
    first_at: datetime | None
    last_at: datetime | None


def chart(rating: Rating) -> Chart:
    changes: list[tuple[int, datetime | None]] = list(
        rating.changes.order_by("-pk").values_list("points", "table__ended_at")[:SESSIONS]
    )[::-1]
    changes = changes or [(rating.points, None)]
    return line([(FIRST_POINTS, changes[0][1])] * (rating.sessions <= SESSIONS) + changes)


def line(values: Sequence[tuple[int, datetime | None]]) -> Chart:
    """Evenly spaced, oldest first."""
    history = [points for points, _ in values]
    lines, [path] = plot([history])
    first_at, last_at = (at and timing.local(at) for _, at in (values[0], values[-1]))
    return Chart(path, lines, min(history), max(history), first_at, last_at)


def plot(series: Sequence[Sequence[int]]) -> tuple[list[tuple[int, int]], list[str]]:
    """Round values with their heights, and a polyline's points for each series."""
    low, high = min(map(min, series)), max(map(max, series))
    scales = (range(low // step * step, math.ceil((high + 1) / step) * step + 1, step) for step in STEPS)
    scale = next(each for each in scales if len(each) <= MOST_LINES)

    def height(points: int) -> float:
        return BOTTOM - (BOTTOM - TOP) * (points - scale[0]) / (scale[-1] - scale[0])

    across = (RIGHT - LEFT) / max(1, len(series[0]) - 1)
    paths = [
        " ".join(f"{LEFT + across * n:.1f},{height(points):.1f}" for n, points in enumerate(each)) for each in series
    ]
    return [(points, round(height(points))) for points in scale], paths
