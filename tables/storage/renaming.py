"""Taking an old name out of a player's past tables, a few at a time. `store.read` shows the new one meanwhile."""

from functools import partial

from tables.models import Renaming, Seat
from tables.steps import seating

from . import store

BATCH = 20


def begin(user_id: int) -> None:
    if Seat.objects.filter(user=user_id).exists():
        job = Renaming.objects.create(user_id=user_id)
        Renaming.objects.filter(user=user_id, pk__lt=job.pk).delete()


def go_on() -> bool:
    """Rewrite the next few tables, newest first. False when there were none to do."""
    job = Renaming.objects.order_by("pk").last()
    if job is None:
        return False
    seats = Seat.objects.filter(user=job.user, **({"pk__lt": job.reached} if job.reached else {}))
    batch = list(seats.order_by("-pk").values_list("pk", "table")[:BATCH])
    step = partial(seating.rename, user=job.user.pk, name=job.user.username)
    store.announce(store.commit_together([store.Change(table_id, step) for _, table_id in batch]))
    row = Renaming.objects.filter(pk=job.pk)
    if len(batch) < BATCH:
        row.delete()
    else:
        row.update(reached=batch[-1][0])
    return True
