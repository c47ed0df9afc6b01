"""Scoring a session, in the transaction that settles it and so exactly once."""

from statistics import fmean

from django.db.models import F
from openskill.models import PlackettLuce

from accounts.models import User
from plumbing.db.batches import delete_in_batches
from tables import timing
from tables.engine.cards import SEATS
from tables.models import Rating, RatingChange, Rivalry, Winnings
from tables.state import TableState

MODEL = PlackettLuce()
FIRST_POINTS = 1500
POINTS_A_MU = 20


def week_of(ms: int) -> int:
    year, week, _ = timing.day_of(ms).isocalendar()
    return 100 * year + week


def current(user_id: int, rules: str) -> Rating:
    """Unsaved, for a player with no rated session yet."""
    return Rating.objects.filter(user=user_id, rules=rules).first() or _first(user_id, rules)


def score(state: TableState) -> dict[int, int]:
    """Gives the points that each rated seat gained."""
    if not state.counts_for_boards or not state.session.winners or state.ended_at is None:
        return {}
    seats = {player.user: seat for seat, player in state.people if player.user and player.rating is not None}
    # Locked in order of id: a leaver's two sessions may be settled at once.
    users = User.objects.select_for_update(no_key=True).filter(pk__in=seats, deleted_at=None).order_by("pk")
    seats = {user_id: seats[user_id] for user_id in users.values_list("pk", flat=True)}
    week = week_of(state.ended_at)
    if state.stake and len(state.people) == SEATS:
        for user_id, seat in seats.items():
            for period in (week, Winnings.ALL_TIME):
                total, _ = Winnings.objects.get_or_create(user_id=user_id, week=period)
                Winnings.objects.filter(pk=total.pk).update(chips=F("chips") + state.nets[seat])
    return _rate(state, seats, week) if len(seats) > 1 else {}


def forget_history(user: User) -> None:
    for history in (RatingChange, Rivalry):
        delete_in_batches(history.objects.filter(rating__user=user))


def forget(user: User) -> None:
    """The caller holds the user's row, which keeps a settlement out."""
    Rating.objects.filter(user=user).delete()
    Winnings.objects.filter(user=user).delete()


def _rate(state: TableState, seats: dict[int, int], week: int) -> dict[int, int]:
    """Seats rank as the session ranks them. A leaver's seat played on, and its result is theirs."""
    ratings = [current(user_id, state.rules) for user_id in seats]
    before = [rating.points for rating in ratings]
    teams = [[MODEL.rating(rating.mu, rating.sigma)] for rating in ratings]
    scores = state.session.scores(state.terms, state.points)
    ranks = [-float(scores[seat]) for seat in seats.values()]
    for rating, [skill] in zip(ratings, MODEL.rate(teams, ranks=ranks), strict=True):
        weight = _meet(rating, seats.keys() - {rating.user_id}, week)
        rating.mu += weight * (skill.mu - rating.mu)
        rating.sigma += weight * (skill.sigma - rating.sigma)
        rating.points = FIRST_POINTS + round(POINTS_A_MU * (rating.mu - MODEL.mu))
        rating.sessions, rating.week = rating.sessions + 1, week
        rating.save()
        RatingChange.objects.create(rating=rating, table_id=state.id, points=rating.points)
    return {seat: rating.points - old for seat, rating, old in zip(seats.values(), ratings, before, strict=True)}


def _meet(rating: Rating, opponents: set[int], week: int) -> float:
    """Note a session together, and give its weight. An opponent's share halves with each earlier one that week."""
    if rating.pk is None:
        rating.save()
    known = {each.opponent: each for each in rating.rivalries.filter(opponent__in=opponents)}
    earlier = {user: known[user].sessions if user in known and known[user].week == week else 0 for user in opponents}
    Rivalry.objects.bulk_create(
        [Rivalry(rating=rating, opponent=user, week=week, sessions=count + 1) for user, count in earlier.items()],
        update_conflicts=True,
        unique_fields=["rating", "opponent"],
        update_fields=["week", "sessions"],
    )
    rating.opponents += len(opponents) - len(known)
    return fmean(0.5**count for count in earlier.values())


def _first(user_id: int, rules: str) -> Rating:
    return Rating(user_id=user_id, rules=rules, mu=MODEL.mu, sigma=MODEL.sigma, points=FIRST_POINTS)
