from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import User
from tables import timing
from tables.models import Rating, Winnings

from .ratings import week_of

PLACES_SHOWN = 50


class Entry(NamedTuple):
    place: int
    name: str
    score: int


class Board(NamedTuple):
    top: list[Entry]
    own: Entry | None


def by_rating(rules: str, viewer: User | None, *, this_week: bool) -> Board:
    """Established ratings; for the week, of those who have played a rated session in it."""
    rows = _established(rules)
    return _board(rows.filter(week=week_of(timing.now_ms())) if this_week else rows, "points", viewer)


def by_chips(viewer: User | None, *, this_week: bool) -> Board:
    week = week_of(timing.now_ms()) if this_week else Winnings.ALL_TIME
    return _board(Winnings.objects.filter(week=week), "chips", viewer)


def place_of(rating: Rating) -> int | None:
    """On the board of all time."""
    if rating.provisional or rating.opponents < Rating.OPPONENTS_FOR_A_PLACE or rating.user.off_boards:
        return None
    return in_good_standing(_established(rating.rules)).filter(points__gt=rating.points).count() + 1


def _established(rules: str) -> QuerySet[Rating]:
    enough = {"sessions__gte": Rating.PROVISIONAL_SESSIONS, "opponents__gte": Rating.OPPONENTS_FOR_A_PLACE}
    return Rating.objects.filter(rules=rules, **enough)


def in_good_standing(rows: QuerySet[Any]) -> QuerySet[Any]:
    suspended, taken_off = (User.objects.filter(each).values("pk") for each in (Q(is_active=False), Q(off_boards=True)))
    return rows.exclude(user__in=suspended).exclude(user__in=taken_off)


def _board(rows: QuerySet[Any], column: str, viewer: User | None) -> Board:
    """Equal scores share a place."""
    rows = in_good_standing(rows)
    best = list(rows.order_by(f"-{column}", "user_id").values_list("user__username", column)[:PLACES_SHOWN])
    scores = [score for _, score in best]
    top = [Entry(scores.index(score) + 1, name, score) for name, score in best]
    score = rows.filter(user=viewer).values_list(column, flat=True).first() if viewer else None
    if viewer is None or score is None:
        return Board(top, None)
    return Board(top, Entry(rows.filter(**{f"{column}__gt": score}).count() + 1, viewer.username, score))
