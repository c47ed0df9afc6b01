"""Pausing a whole round."""

from django.db import transaction

from accounts.models import User
from plumbing.refusal import Refusal
from tables import services as tables
from tables import timing
from tables.models import Table

from . import hosts
from .models import PLAYING, Match


@transaction.atomic
def set_paused(user: User, gathering_id: str, *, paused: bool) -> None:
    """Every table and the gathering change together, or none does. Asking again is no error."""
    in_play = Match.objects.filter(gathering=gathering_id, over=False).values("table")
    # Tables are locked before their gathering.
    playing = Table.objects.filter(pk__in=in_play, status="playing").order_by("pk")
    table_ids = list(playing.select_for_update(no_key=True).values_list("pk", flat=True))
    with hosts.standing_in(user, gathering_id) as gathering:
        if paused and gathering.public and not hosts.is_one(user, gathering):
            raise Refusal("not_eligible", why="not_the_host")
        if paused and (gathering.status != PLAYING or not table_ids):
            raise Refusal("not_eligible", why="no_round_to_pause")
        if paused != gathering.is_paused:
            gathering.paused_at = timing.now_ms() if paused else None
        for table_id in table_ids:
            tables.hold(table_id, on=paused)
