"""What a web process asks of the database once a second, on behalf of all its rooms."""

from collections.abc import Collection, Mapping

from django.db import connection, transaction

from accounts.lookups import among, given
from tables import heartbeats, timing
from tables.models import Seat
from tables.state import TableState, decode

_NEWER = "SELECT state FROM {} JOIN tables_table AS stored ON stored.id = given.id AND stored.version > given.version"


def newer_states(versions: Mapping[str, int]) -> list[TableState]:
    """The states that rooms have missed."""
    table, rows = given(versions.items(), id="text", version="integer")
    with connection.cursor() as cursor:
        cursor.execute(_NEWER.format(table), [rows])
        return [decode(stored) for (stored,) in cursor.fetchall()]


def show_life(waiting_users: Collection[int], *, resuming: bool) -> None:
    """The heartbeat, and the presence of people who are connected to their waiting tables."""
    with transaction.atomic():
        heartbeats.beat(heartbeats.WEB, resuming=resuming)
        if waiting_users:
            # A seat that is locked is being changed, and will be stamped next time.
            seats = Seat.objects.select_for_update(skip_locked=True).filter(among("user", waiting_users), occupied=True)
            Seat.objects.filter(among("id", list(seats.values_list("pk", flat=True)))).update(seen_at=timing.now_ms())
