"""How a player is getting on: for their own profile, the lobby, and the download of their data."""

from datetime import datetime
from itertools import accumulate
from typing import Any, NamedTuple

from accounts.models import User
from tables import timing
from tables.history import habits
from tables.ranking import charts

from .challenges import selectors as challenges
from .challenges import services as challenge_services
from .models import Attempt, Entry
from .puzzles import selectors as puzzles
from .puzzles import services as puzzle_services

CHARTED = 100


class Today(NamedTuple):
    daily: Entry | None = None  # one that is unfinished comes first
    streak: int = 0
    puzzles_solved: int = 0
    put_down: Entry | None = None
    news: tuple[Entry, ...] = ()


def today(user: User | None) -> Today:
    if user is None:
        return Today()
    entries = challenges.dailies(user, timing.today(), timing.today())
    solved = user.puzzle_attempts.filter(result=Attempt.SOLVED, at__gte=timing.start_of_today()).count()
    daily = min(entries, key=lambda entry: (entry.points is not None, -entry.pk), default=None)
    return Today(daily, challenges.streak(user), solved, challenges.unfinished(user), tuple(challenges.news_for(user)))


def for_a_profile(user: User) -> dict[str, Any]:
    rated = user.puzzle_attempts.exclude(change=0).order_by("-pk")[:CHARTED]
    attempts = list(rated.values_list("points", "change", "at"))[::-1]
    first = [(attempts[0][0] - attempts[0][1], attempts[0][2])] if attempts else []
    return {
        "streak": challenges.streak(user),
        "against_par": _against_par(user),
        "puzzle_rating": puzzles.rating_of(user),
        "puzzle_chart": attempts and charts.line([*first, *((points, at) for points, _, at in attempts)]),
        "against_bots": habits.against_bots(user),
        "habits": habits.habits(user),
    }


def own_data(user: User) -> dict[str, Any]:
    return {
        "puzzles": puzzle_services.own_data(user),
        "challenges": challenge_services.own_data(user),
        "streak": challenges.streak(user),
        "against_bots": {level: totals._asdict() for level, totals in habits.against_bots(user).items()},
        "latest_deals": habits.habits(user)._asdict(),
    }


def forget(user: User) -> None:
    puzzle_services.forget(user)
    challenge_services.forget(user)


def carry_over(guest: User, account: User) -> None:
    puzzle_services.carry_over(guest, account)
    challenge_services.carry_over(guest, account)


def _against_par(user: User) -> list[tuple[str, int, int, charts.Chart]]:
    """For each scoring, as their points differ tenfold: how many challenges, the sum over par, and how it ran."""
    gaps: dict[str, list[tuple[int, datetime | None]]] = {}
    for entry in list(challenges.against_par(user)[:CHARTED])[::-1]:
        gap = (entry.points or 0) - (entry.challenge.par or 0)
        gaps.setdefault(entry.challenge.scoring, [(0, entry.finished_at)]).append((gap, entry.finished_at))
    running = {
        scoring: list(zip(accumulate(gap for gap, _ in each), (at for _, at in each), strict=True))
        for scoring, each in gaps.items()
    }
    return [(scoring, len(each) - 1, each[-1][0], charts.line(each)) for scoring, each in running.items()]
