"""A web process's heartbeat, and the timestamps that show who is connected to its tables."""

from collections.abc import Collection

from django.db import transaction

from plumbing.db.sql import among
from tables import timing
from tables.clock import heartbeats
from tables.models import Seat


def show_life(users: Collection[int], *, resuming: bool) -> None:
    """The heartbeat, and a stamp on these users' seats."""
    with transaction.atomic():
        heartbeats.beat(heartbeats.WEB, resuming=resuming)
        if users:
            # A seat that is locked is being changed, and will be stamped next time.
            seats = Seat.objects.select_for_update(skip_locked=True).filter(among("user", users), occupied=True)
            Seat.objects.filter(among("id", list(seats.values_list("pk", flat=True)))).update(seen_at=timing.now_ms())
