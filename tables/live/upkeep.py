"""What a web process asks of the database once a second, on behalf of all its rooms."""

from collections.abc import Collection, Mapping

from django.db import transaction

from accounts.lookups import among
from tables import heartbeats, timing
from tables.models import Seat, Table
from tables.state import TableState, decode


def newer_states(versions: Mapping[str, int]) -> list[TableState]:
    """The states that rooms have missed."""
    stored = Table.objects.filter(among("id", versions)).values_list("id", "version")
    behind = [table_id for table_id, version in stored if version > versions[table_id]]
    return [decode(state) for state in Table.objects.filter(among("id", behind)).values_list("state", flat=True)]


def show_life(waiting_users: Collection[int], *, resuming: bool) -> None:
    """The heartbeat, and the presence of people who are connected to their waiting tables."""
    with transaction.atomic():
        heartbeats.beat(heartbeats.WEB, resuming=resuming)
        if waiting_users:
            # A seat that is locked is being changed, and will be stamped next time.
            seats = Seat.objects.select_for_update(skip_locked=True).filter(among("user", waiting_users), occupied=True)
            Seat.objects.filter(among("id", list(seats.values_list("pk", flat=True)))).update(seen_at=timing.now_ms())
