"""Where the people are whom a player follows."""

from typing import NamedTuple

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from accounts import relations
from accounts.access import registered
from accounts.models import Relation, User
from accounts.services import ONLINE_WITHIN
from tables.models import Seat

IN_THE_LOBBY = 10


class Followed(NamedTuple):
    name: str
    avatar: str
    program: bool
    online: bool
    table: str | None  # a public one
    waiting: bool


def followed_by(user: User) -> list[Followed]:
    """Those who are online first. Someone who hides, or who blocks the user, is never online."""
    people = list(User.objects.with_a_profile().filter(pk__in=relations.of_kind(user.pk, relations.FOLLOW)))
    if not people:
        return []
    blocking = Relation.objects.filter(other=user, kind=relations.BLOCK).values("user")
    visible = User.objects.filter(pk__in=[each.pk for each in people if not each.hides_presence]).exclude(
        pk__in=blocking
    )
    online = set(visible.filter(last_seen__gte=timezone.now() - ONLINE_WITHIN).values_list("pk", flat=True))
    seats = Seat.objects.filter(user__in=visible, occupied=True, table__private=False)
    tables = {seated: (table, status) for seated, table, status in seats.values_list("user", "table", "table__status")}
    found = []
    for each in sorted(people, key=lambda each: each.plain_name):
        table, status = tables.get(each.pk, (None, None))
        here = each.pk in online or table is not None
        found.append(Followed(each.username, each.shown_avatar, each.is_program, here, table, status == "waiting"))
    return sorted(found, key=lambda each: not each.online)


def lobby_parts(request: HttpRequest, *, fresh: bool) -> dict[str, str]:
    if (player := registered(request)) is None:
        return {}
    online = [each for each in followed_by(player) if each.online][:IN_THE_LOBBY]
    return {"following": render_to_string("players/online.html", {"people": online}) if online else ""}
