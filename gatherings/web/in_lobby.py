"""The lobby's list of tournaments."""

from django.db.models import QuerySet
from django.template.loader import render_to_string

from gatherings import selectors
from gatherings.models import Gathering
from plumbing.prepared import prepared

SHOWN = 3


@prepared
def _any_timed() -> QuerySet[Gathering, tuple[str]]:
    timed = Gathering.objects.filter(public=True, status__in=("open", "playing"), starts_at__isnull=False)
    return timed.values_list("pk")[:1]


def lobby_parts() -> dict[str, str]:
    listed = selectors.tournaments()[:SHOWN] if _any_timed() else []
    return {"tournaments": render_to_string("gatherings/listed.html", {"listed": listed}).strip()}
