"""A gathering's record: the standings, honours and running score of one evening or of all, and who won each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min, Q, QuerySet, Sum

from tables import timing
from tables.ranking import charts

from .models import Match, Sitting
from .snapshot import Snapshot, Standing

HONOURS = ("wins", "chops", "best", "frozen", "twos")
MOST_SHARING = 3  # an honour that more share is none
LINES, STEPS = 6, 30  # of the chart


class Result(NamedTuple):
    member: Standing
    place: int | None
    score: int
    wins: int
    sessions: int
    best: int  # session
    chops: int
    frozen: int
    twos: int


class Evening(NamedTuple):
    number: int
    day: date
    winners: list[Result]


def results(state: Snapshot, evening: int | None) -> list[Result]:
    """Of one evening, or with None of all. The best first."""
    return _ranked(state, _sums(_sittings(state, evening)))


def honours(standings: list[Result]) -> list[tuple[str, int, list[Standing]]]:
    """Each that somebody has: its name, the figure, and who."""
    placed, found = [each for each in standings if each.place], []
    for name in HONOURS:
        most = max((getattr(each, name) for each in placed), default=0)
        holders = [each.member for each in placed if getattr(each, name) == most]
        if most > 0 and len(holders) <= MOST_SHARING:
            found.append((name, most, holders))
    return found


def running_score(state: Snapshot, evening: int | None, standings: list[Result], own: int | None) -> dict[str, Any]:
    """Of the leaders and the viewer, over the latest rounds of an evening, or the latest evenings."""
    placed = [each for each in standings if each.place]
    drawn = sorted(placed, key=lambda each: each.member.id != own)[:LINES]
    drawn.sort(key=placed.index)
    step = "match__round" if evening else "match__evening"
    sittings = _sittings(state, evening).filter(member__in=[each.member.id for each in drawn])
    gains = {
        (member, at): points for member, at, points in sittings.values_list("member", step).annotate(Sum("points"))
    }
    steps = sorted({at for _, at in gains})[-STEPS:]
    if len(steps) < 2:
        return {}
    series = []
    for each in drawn:
        gained = [gains.get((each.member.id, at), 0) for at in steps]
        series.append(list(accumulate(gained, initial=each.score - sum(gained))))
    lines, paths = charts.plot(series)
    return {"lines": lines, "series": list(zip(drawn, paths, strict=True)), "last": steps[-1]}


def played(state: Snapshot) -> QuerySet[Match, int]:
    """The numbers of the evenings that had a round, the latest first."""
    return Match.objects.filter(gathering=state.id).order_by("-evening").values_list("evening", flat=True).distinct()


def evenings(state: Snapshot, numbers: Iterable[int]) -> list[Evening]:
    wanted = list(numbers)
    firsts = Match.objects.filter(gathering=state.id, evening__in=wanted, round=1).values_list("evening")
    began = dict(firsts.annotate(Min("table__created_at")))
    sums = defaultdict(list)
    for row in _sums(_sittings(state, None).filter(match__evening__in=wanted), "match__evening"):
        sums[row.pop("match__evening")].append(row)
    return [
        Evening(number, timing.local(began[number]).date(), [r for r in _ranked(state, sums[number]) if r.place == 1])
        for number in wanted
    ]


def _sittings(state: Snapshot, evening: int | None) -> QuerySet[Sitting]:
    sittings = Sitting.objects.filter(match__gathering=state.id, points__isnull=False).order_by()
    return sittings.filter(match__evening=evening) if evening else sittings


def _sums(sittings: QuerySet[Sitting], *by: str) -> list[dict[str, Any]]:
    counts = {f"{name}_": Sum(name, default=0) for name in ("wins", "chops", "frozen", "twos")}
    sums = {"score": Sum("points"), "sessions": Count("pk", filter=Q(deals__gt=0)), "best": Max("points"), **counts}
    rows = sittings.values("member", *by).annotate(**sums)
    return [{name.rstrip("_"): value for name, value in row.items()} for row in rows]


def _ranked(state: Snapshot, sums: Iterable[Mapping[str, Any]]) -> list[Result]:
    """As tonight's standings are: by score and then deals won, with equals sharing a place."""
    members = {each.id: each for each in state.members}
    found = [
        Result(**{**row, "member": members[row["member"]]}, place=None) for row in sums if row["member"] in members
    ]
    found.sort(key=lambda each: (not _has_a_place(each), -each.score, -each.wins, each.member.id))
    marks = [(each.score, each.wins) for each in found]
    return [
        each._replace(place=marks.index(mark) + 1) if _has_a_place(each) else each
        for each, mark in zip(found, marks, strict=True)
    ]


def _has_a_place(result: Result) -> bool:
    return result.sessions > 0 and result.member.in_good_standing
