"""What a web process asks of the database once a second, on behalf of all its rooms."""

from collections.abc import Collection, Mapping

from django.db import connection, transaction

from accounts.lookups import among, given
from tables import heartbeats, store, timing
from tables.models import SET_ASIDE, Seat
from tables.state import TableState

_NEWER = f"""
    SELECT stored.id, stored.status, stored.state FROM {{}} JOIN tables_table AS stored
        ON stored.id = given.id AND (stored.version > given.version OR stored.status = '{SET_ASIDE}')
"""


def missed(versions: Mapping[str, int]) -> tuple[list[TableState], list[str]]:
    """The states that rooms have missed, and the tables that have been set aside."""
    table, rows = given(versions.items(), id="text", version="integer")
    with connection.cursor() as cursor:
        cursor.execute(_NEWER.format(table), [rows])
        found = cursor.fetchall()
    states = store.readable(stored for _, status, stored in found if status != SET_ASIDE)
    return list(states), [table_id for table_id, status, _ in found if status == SET_ASIDE]


def show_life(waiting_users: Collection[int], *, resuming: bool) -> None:
    """The heartbeat, and the presence of people who are connected to their waiting tables."""
    with transaction.atomic():
        heartbeats.beat(heartbeats.WEB, resuming=resuming)
        if waiting_users:
            # A seat that is locked is being changed, and will be stamped next time.
            seats = Seat.objects.select_for_update(skip_locked=True).filter(among("user", waiting_users), occupied=True)
            Seat.objects.filter(among("id", list(seats.values_list("pk", flat=True)))).update(seen_at=timing.now_ms())
