"""The server's clock. Machines compare their readings, so it is the wall clock."""

from django.conf import settings

from plumbing import dates
from tables.steps import Moment, Pace


def now_ms() -> int:
    return int(dates.now().timestamp() * 1000)


def pace() -> Pace:
    return Pace(*settings.TIENLEN_PACE_MS)


def moment() -> Moment:
    return Moment(now_ms(), pace())
