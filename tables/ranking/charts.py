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
STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 10_000)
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
    low, high = min(history), max(history)
    scales = (range(low // step * step, math.ceil((high + 1) / step) * step + 1, step) for step in STEPS)
    scale = next(each for each in scales if len(each) <= MOST_LINES)

    def height(points: int) -> float:
        return BOTTOM - (BOTTOM - TOP) * (points - scale[0]) / (scale[-1] - scale[0])

    across = (RIGHT - LEFT) / max(1, len(history) - 1)
    path = " ".join(f"{LEFT + across * number:.1f},{height(points):.1f}" for number, points in enumerate(history))
    first_at, last_at = (at and timing.local(at) for _, at in (values[0], values[-1]))
    return Chart(path, [(points, round(height(points))) for points in scale], low, high, first_at, last_at)
