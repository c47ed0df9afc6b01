"""The server's clock. Machines compare their readings, so it is the wall clock."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings

from plumbing import dates
from tables.steps import Moment, Pace


def now_ms() -> int:
    return int(dates.now().timestamp() * 1000)


def local(moment: datetime) -> datetime:
    """Where the site's days and weeks begin."""
    return moment.astimezone(ZoneInfo(settings.TIENLEN_TIME_ZONE))


def day_of(ms: int) -> date:
    return datetime.fromtimestamp(ms / 1000, ZoneInfo(settings.TIENLEN_TIME_ZONE)).date()


def today() -> date:
    return day_of(now_ms())


def start_of_today() -> datetime:
    return datetime.combine(today(), time(), ZoneInfo(settings.TIENLEN_TIME_ZONE))


def ms_to_tomorrow() -> int:
    return round(1000 * (start_of_today() + timedelta(days=1)).timestamp()) - now_ms()


def pace() -> Pace:
    return Pace(*settings.TIENLEN_PACE_MS)


def moment() -> Moment:
    return Moment(now_ms(), pace())
