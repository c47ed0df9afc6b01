"""Starting a round, and counting its tables' results. Those that change a gathering are given it locked."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from django.db.models import F

from accounts.models import User
from plumbing.refusal import Refusal
from tables import services as tables
from tables import timing
from tables.engine.session import new_terms
from tables.engine.terms import Terms
from tables.models import Seat
from tables.state import TableState

from . import seating, store, tallies
from .models import ENDED, MOST_ROUNDS, OPEN, PLAYING, Gathering, Match, Member, MemberSet, Sitting

ROUNDS_REMEMBERED = 20  # in keeping apart those who have met
PAUSES_A_BREAK, SHORTEST_BREAK_MS = 5, 3_000


def break_ms() -> int:
    return max(SHORTEST_BREAK_MS, PAUSES_A_BREAK * timing.pace().pause)


def entrants(gathering: Gathering) -> MemberSet:
    here = Member.objects.able().filter(gathering=gathering, resting=False, present_until__gt=timing.now_ms())
    here = here if gathering.programs else here.people()
    return here.exclude(user__in=Seat.objects.filter(occupied=True, user__isnull=False).values("user"))


def has_enough(gathering: Gathering, people: int) -> bool:
    return people >= (1 if gathering.bots else 2)


def start(gathering: Gathering, by_hand: seating.Tables | None = None) -> None:
    """Raises Refusal: `already_seated` if somebody has sat down elsewhere in this very moment."""
    members = {member.pk: member for member in entrants(gathering)}
    if not has_enough(gathering, len(members)):
        raise Refusal("not_eligible", why="too_few")
    # Locked in order, so that two gatherings which want the same people take turns.
    wanted = User.objects.filter(pk__in=[member.user_id for member in members.values()])
    users = {user.pk: user for user in wanted.select_for_update(no_key=True).order_by("pk")}
    plan = _plan(gathering, list(members.values()), by_hand)
    gathering.round, gathering.status, gathering.due_at = gathering.round + 1, PLAYING, None
    rules, terms, _, bots, *_ = gathering.arrangement
    matches, sittings = [], []
    now = {"gathering": gathering, "evening": gathering.evening, "round": gathering.round}
    for number, ids in enumerate(plan.tables, 1):
        table = tables.open_seated(
            [users[members[id].user_id or 0] for id in ids],
            rules=rules,
            terms=terms if bots else _for_size(terms, len(ids)),
            bots=bots,
            # Everyone else waits for this table.
            pausable=len(members) == 1 and gathering.starts_at is None,
        )
        matches.append(Match(table_id=table.id, number=number, **now))
        sittings += [Sitting(match_id=table.id, member_id=id, seat=seat) for seat, id in enumerate(ids)]
    Match.objects.bulk_create(matches)
    Sitting.objects.bulk_create(sittings)
    for member in members.values():
        member.kept_name = users[member.user_id or 0].username
        member.last_entered, member.sat_out = gathering.round, plan.sat_out[member.pk]
        member.last_sat_out = gathering.round if member.pk in plan.watching else member.last_sat_out
    Member.objects.bulk_update(members.values(), ["kept_name", "last_entered", "sat_out", "last_sat_out"])


def score(*, state: TableState, **signal: Any) -> None:
    """Hears `table_settled`, inside the transaction that settles the table."""
    match = Match.objects.filter(table=state.id).first()
    if match is None:
        return
    points = state.points
    with store.changing(match.gathering_id, surely=True) as gathering:
        for sitting in match.sittings.filter(points=None):
            sitting.points, sitting.wins = points[sitting.seat], state.session.wins(sitting.seat)
            sitting.deals = len(state.session.winners)
            sitting.save(update_fields=["points", "wins", "deals"])
            gains = {"total": sitting.points}
            if match.evening == gathering.evening:  # a table may be settled after the next has begun
                gains |= {"score": sitting.points, "wins": sitting.wins, "sessions": min(1, sitting.deals)}
            Member.objects.filter(pk=sitting.member_id).update(**{name: F(name) + gain for name, gain in gains.items()})
        tallies.count(match.pk)
        close(gathering, match)


def close(gathering: Gathering, match: Match) -> None:
    """A round is over when all its tables are."""
    Match.objects.filter(pk=match.pk).update(over=True)
    if gathering.status != PLAYING or gathering.matches.filter(over=False).exists():
        return
    timed, gathering.paused_at = gathering.starts_at is not None, None
    if gathering.round >= (gathering.rounds or (MOST_ROUNDS if timed else float("inf"))):
        end(gathering)
    else:
        gathering.status, gathering.due_at = OPEN, timing.now_ms() + break_ms() if timed else None


def end(gathering: Gathering) -> None:
    """The clock stops any table that is still in play, and its finished deals then count."""
    gathering.status, gathering.due_at, gathering.repeats, gathering.paused_at = ENDED, None, "", None


def _plan(gathering: Gathering, members: list[Member], by_hand: seating.Tables | None) -> seating.Seating:
    size, bots = gathering.arrangement.terms.size, bool(gathering.bots)
    entrants = [
        seating.Entrant(
            *(each.pk, each.score, each.wins, each.sat_out, each.last_sat_out),
            just_came=each.last_entered != gathering.round,
        )
        for each in members
    ]
    if by_hand is not None:
        seated = [id for table in by_hand for id in table]
        if not by_hand or len(set(seated)) < len(seated) or not all(2 - bots <= len(t) <= size for t in by_hand):
            raise Refusal("bad_request", why="bad_seating")
        if not set(seated) <= {each.pk for each in members}:
            raise Refusal("not_eligible", why="not_ready_to_sit")
        return seating.as_given(entrants, by_hand)
    tonight = Sitting.objects.filter(match__gathering=gathering, match__evening=gathering.evening)
    recent = tonight.filter(match__round__gt=gathering.round - ROUNDS_REMEMBERED)
    rows = recent.order_by("match").values_list("match", "member")
    return seating.seat(
        entrants,
        size=size,
        way=gathering.seating,
        bots=bots,
        seed=gathering.seed + gathering.round + (gathering.evening - 1) * 2**16,
        earlier=[[member for _, member in table] for _, table in groupby(rows, key=lambda row: row[0])],
    )


def _for_size(terms: Terms, size: int) -> Terms:
    return replace(terms, size=size, buy_in=new_terms(terms.scoring, size, length=terms.length).buy_in)
