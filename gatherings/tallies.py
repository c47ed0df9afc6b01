"""What happened at each seat of a round, counted once from its table's records. Honours are sums of these."""

from tables import selectors
from tables.history import habits
from tables.storage import store

from .models import Match, Sitting

BATCH = 20


def count(match_id: str) -> None:
    records = [each for each in selectors.records(match_id) if not each["instant_win"]]
    rules = store.read(match_id).rule_set
    for sitting in Sitting.objects.filter(match=match_id):
        done = habits.added(habits.of_deal(rules, record, sitting.seat) for record in records)
        Sitting.objects.filter(pk=sitting.pk).update(chops=done.chopped, frozen=done.frozen, twos=done.left_with_a_two)


def catch_up() -> None:
    """A few of the rounds that a release without honours played."""
    uncounted = Sitting.objects.filter(chops=None, points__isnull=False).values("match")[:BATCH]
    for match_id in Match.objects.filter(pk__in=uncounted).values_list("pk", flat=True):
        count(match_id)
