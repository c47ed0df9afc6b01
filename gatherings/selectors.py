from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from plumbing.db.sql import among
from tables import timing
from tables.models import Seat

from . import snapshot
from .models import ENDED, Gathering, Match, Member, Sitting

LISTED = 20


class Part(NamedTuple):
    """A player's part in a gathering."""

    gathering: Gathering
    standing: snapshot.Standing
    players: int  # who have a place


def of_table(table_id: str) -> str | None:
    return Match.objects.filter(table=table_id).values_list("gathering", flat=True).first()


def tables_to_play(user_ids: Collection[int]) -> dict[int | None, str]:
    """For each of these users who has a seat in a round, its table."""
    in_play = Match.objects.filter(over=False).values("table")
    seats = Seat.objects.filter(among("user", user_ids), occupied=True, table__in=in_play)
    return dict(seats.values_list("user", "table"))


def listed() -> QuerySet[Gathering]:
    """Public ones that have not ended, the soonest first. An untimed one only while somebody is there."""
    staying = Q(members__left=False, members__removed=False)
    counted = Gathering.objects.filter(public=True, status__in=("open", "playing")).annotate(
        people=Count("members", filter=staying),
        present=Count("members", filter=staying & Q(members__present_until__gt=timing.now_ms())),
    )
    wanted = counted.filter(Q(starts_at__isnull=False) | Q(present__gt=0), Q(host__isnull=False) | Q(by_staff=True))
    return wanted.order_by(F("starts_at").asc(nulls_last=True), "pk")


def tournaments() -> QuerySet[Gathering]:
    return listed().filter(evening=1, starts_at__isnull=False, rounds__isnull=False)


def going_on(user_id: int) -> QuerySet[Gathering]:
    """Those of a user that have not ended, the latest joined first."""
    own = Gathering.objects.filter(members__user=user_id, members__left=False, members__removed=False)
    return own.exclude(status=ENDED).order_by("-members__joined_at")


def parts(user_id: int, *, tournaments_only: bool = False) -> list[Part]:
    """The latest that a user is in or has played in."""
    own = Member.objects.filter(
        Q(left=False) | Exists(Sitting.objects.filter(member=OuterRef("pk"))), user=user_id, removed=False
    )
    if tournaments_only:
        timed = {"gathering__starts_at__isnull": False, "gathering__rounds__isnull": False}
        own = own.filter(gathering__public=True, gathering__evening=1, sessions__gt=0, **timed)
    members = list(own.select_related("gathering").order_by("-joined_at")[:LISTED])
    standings = snapshot.standings([member.gathering_id for member in members])
    return [
        Part(member.gathering, standing, sum(each.place is not None for each in standings[member.gathering_id]))
        for member in members
        for standing in standings.get(member.gathering_id, [])
        if standing.id == member.pk
    ]
