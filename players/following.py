"""Where the people are whom a player follows."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language

from accounts import avatars
from accounts.models import Relation, User
from accounts.services import ONLINE_WITHIN
from accounts.social import relations
from plumbing.db.sql import among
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
    online = _online_for([user.pk]).get(user.pk, [])
    people = User.objects.with_a_profile().filter(pk__in=relations.of_kind(user.pk, relations.FOLLOW))
    away = people.exclude(username__in=[each.name for each in online]).order_by("plain_name")
    return online + [Followed(each.username, each.shown_avatar, each.is_program, False, None, False) for each in away]


def lobby_parts(player_ids: Collection[int]) -> dict[int, dict[str, str]]:
    online, language = _online_for(player_ids), get_language()
    return {pk: _lobby_part(tuple(online.get(pk, ())[:IN_THE_LOBBY]), language) for pk in player_ids}


def _online(user_ids: list[int], since: datetime) -> QuerySet[Relation, tuple[Any, ...]]:
    seat = Seat.objects.filter(user=OuterRef("other"), occupied=True, table__private=False)
    blocked = Relation.objects.filter(user=OuterRef("other"), other=OuterRef("user"), kind=relations.BLOCK)
    visible = User.objects.with_a_profile().filter(pk=OuterRef("other"), hides_presence=False)
    follows = Relation.objects.filter(among("user", user_ids), Exists(visible), ~Exists(blocked), kind=relations.FOLLOW)
    where = (Subquery(seat.values(column)) for column in ("table", "table__status"))
    here = follows.filter(Q(other__last_seen__gte=since) | Exists(seat)).order_by("other__plain_name")
    return here.values_list("user", "other", "other__username", "other__avatar", "other__owner", *where)


def _online_for(user_ids: Collection[int]) -> dict[int, list[Followed]]:
    found: dict[int, list[Followed]] = defaultdict(list)
    if not Relation.objects.filter(among("user", user_ids), kind=relations.FOLLOW).exists():
        return found  # as for most players, and the full query is slow to build
    for user, other, name, avatar, owner, table, status in _online(list(user_ids), timezone.now() - ONLINE_WITHIN):
        shown = avatar or avatars.given_to(other)
        found[user].append(Followed(name, shown, owner is not None, True, table, status == "waiting"))
    return found


@lru_cache(maxsize=4_096)
def _lobby_part(online: tuple[Followed, ...], language: str) -> dict[str, str]:
    return {"following": render_to_string("players/online.html", {"people": online}) if online else ""}
