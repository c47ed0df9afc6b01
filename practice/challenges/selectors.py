"""A challenge's board, and what a player has done."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from accounts.social import relations
from plumbing.refusal import Refusal
from practice.models import Challenge, Entry
from tables import timing
from tables.ranking.boards import in_good_standing

PLACES_SHOWN = 50
FOLLOWED_SHOWN = 20
NEWS_SHOWN = 3


class Result(NamedTuple):
    name: str
    avatar: str
    points: int
    place: int  # equal points share one
    table: str


class Board(NamedTuple):
    top: list[Result]
    own: Result | None
    followed: list[Result]
    players: int


def find(challenge_id: str) -> Challenge:
    if (challenge := Challenge.objects.filter(pk=challenge_id.lower()).first()) is None:
        raise Refusal("not_found")
    return challenge


def entry_of(user: User | None, challenge: Challenge) -> Entry | None:
    entries = challenge.entries.select_related("table").defer("table__state")
    return entries.filter(user=user).first() if user else None


def has_finished(*, table_id: str, user: int, **signal: Any) -> bool:
    """Hears `preset_table_asked_for`: whether a user has played to its end the challenge that a table is of."""
    challenge = Entry.objects.filter(table=table_id).values("challenge")
    return Entry.objects.filter(challenge__in=challenge, user=user, points__isnull=False).exists()


def board(challenge: Challenge, viewer: User | None) -> Board:
    """The same few queries, however many have played."""
    rows = in_good_standing(challenge.entries.filter(counts=True, points__isnull=False))
    by_points = dict(rows.order_by().values_list("points").annotate(players=Count("*")))

    def results(some: QuerySet[Entry], most: int) -> list[Result]:
        best = some.select_related("user").order_by("-points", "pk")[:most]
        return [
            Result(each.user.username, each.user.shown_avatar, points, place_of(points), each.table_id)
            for each in best
            if (points := each.points) is not None
        ]

    def place_of(points: int) -> int:
        return 1 + sum(count for other, count in by_points.items() if other is not None and other > points)

    top, players = results(rows, PLACES_SHOWN), sum(by_points.values())
    if viewer is None:
        return Board(top, None, [], players)
    followed = relations.of_kind(viewer.pk, relations.FOLLOW).values_list("pk", flat=True)
    # Found first by their own index, as the board's would be read from its top.
    ids = list(challenge.entries.filter(user__in=[viewer.pk, *followed]).values_list("pk", flat=True))
    near = results(in_good_standing(Entry.objects.filter(pk__in=ids, counts=True, points__isnull=False)), len(ids))
    own = next((each for each in near if each.name == viewer.username), None)
    return Board(top, own, [each for each in near if each is not own][:FOLLOWED_SHOWN], players)


def streak(user: User | None) -> int:
    """Days in a row on which they played that day's deals to the end, in any game. Today does not break it yet."""
    counted = _finished(user).filter(counts=True, challenge__date__isnull=False)
    days, day = set(counted.values_list("challenge__date", flat=True)), timing.today()
    length, day = 0, day if day in days else day - timedelta(days=1)
    while day - timedelta(days=length) in days:
        length += 1
    return length


def dailies(user: User | None, first: date, last: date) -> list[Entry]:
    """Their entries for those days, in every game."""
    entries = Entry.objects.filter(user=user, challenge__date__range=(first, last)) if user else Entry.objects.none()
    return list(
        entries.select_related("challenge", "table").defer("challenge__par_deals", "table__state").order_by("pk")
    )


def against_par(user: User) -> QuerySet[Entry]:
    """Newest first."""
    entries = _finished(user).filter(challenge__par__isnull=False).select_related("challenge")
    return entries.defer("challenge__par_deals").order_by("-finished_at")


def between_friends(user: User | None) -> QuerySet[Entry]:
    """Newest first."""
    entries = Entry.objects.filter(user=user, challenge__date=None) if user else Entry.objects.none()
    return entries.select_related("challenge").defer("challenge__par_deals").order_by("-pk")


def unfinished(user: User) -> Entry | None:
    """The latest that they have put down, unless it is today's."""
    begun = user.challenge_entries.filter(points=None, table__status="playing")
    return begun.filter(~Q(challenge__date=timing.today())).order_by("-pk").first()


def news_for(user: User) -> list[Entry]:
    """Friends' results at this user's challenges, which they have not seen."""
    news = in_good_standing(Entry.objects.filter(challenge__maker=user, is_news=True))
    heard = news.exclude(user__in=relations.of_kind(user.pk, relations.BLOCK))
    return list(heard.select_related("user").order_by("-pk")[:NEWS_SHOWN])


def _finished(user: User | None) -> QuerySet[Entry]:
    return Entry.objects.filter(user=user, points__isnull=False) if user else Entry.objects.none()
