"""Heartbeats of web processes and of the clock. After a gap, every live turn gets a fresh clock."""

from typing import NamedTuple

from django.db import connection

from tables import timing
from tables.models import Heartbeat

WEB, CLOCK = "web", "clock"
EXPERT = {"ready": "expert", "starting": "no_expert"}  # the role that the clock beats for its machine's expert
EVERY_MS = 1_000
GAP_MS = 3_000

_BEAT = """
    INSERT INTO tables_heartbeat AS beat (role, at, resumed_at) VALUES (%s, %s, %s)
    ON CONFLICT (role) DO UPDATE SET
        at = excluded.at,
        resumed_at = CASE
            WHEN %s OR ABS(excluded.at - beat.at) > %s OR beat.resumed_at > excluded.at + %s THEN excluded.at
            ELSE beat.resumed_at
        END
"""


class Pulse(NamedTuple):
    web_alive: bool
    clock_alive: bool
    resumed_at: int  # the end of the latest gap in either
    web_at: int = 0  # the latest beat of any web process
    expert: str = "ready"  # or starting, or down. With no clock nothing is known of it, and no bot moves anyway.


def beat(role: str, *, resuming: bool) -> None:
    """`resuming` marks a gap however short it was: the process has just started, or had lost the database.

    A date that was set back is a gap too.
    """
    now = timing.now_ms()
    with connection.cursor() as cursor:
        cursor.execute(_BEAT, [role, now, now, resuming, GAP_MS, GAP_MS])


def pulse() -> Pulse:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT role, at, resumed_at FROM {Heartbeat._meta.db_table}")
        beats = cursor.fetchall()
    now = timing.now_ms()
    alive = {role: at for role, at, _ in beats if abs(now - at) <= GAP_MS}
    gaps = (resumed_at for role, _, resumed_at in beats if role in (WEB, CLOCK) and resumed_at <= now + GAP_MS)
    expert = next((status for status, role in EXPERT.items() if role in alive), "down" if CLOCK in alive else "ready")
    return Pulse(WEB in alive, CLOCK in alive, max(gaps, default=0), alive.get(WEB, 0), expert)
