"""What the worker does for gatherings: it starts timed rounds, and deals with tables that would hold one up."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from plumbing import dates
from plumbing.refusal import Refusal
from tables import services as tables
from tables import timing
from tables.clock import heartbeats
from tables.models import SET_ASIDE, Seat
from tables.steps.automatic import SKEW_MS
from tables.storage.store import is_outage

from . import rounds, services, store
from .models import ENDED, REPEAT_DAYS, Gathering, Match, Member, Sitting

logger = logging.getLogger(__name__)

EVERY_SECONDS = 0.25
LOOK_AGAIN_SECONDS = 1.0
RETURN_MS = 6_000  # after an outage, for pages to connect again
PATIENCE_MS = 15 * 60_000  # with too few to play, before it ends


def _due(now: int, too_late: int) -> QuerySet[Gathering]:
    due = Q(due_at__lte=now) | Q(round__gt=0, due_at__gt=too_late)
    return Gathering.objects.filter(due, due_at__isnull=False).order_by("due_at")


def _in_the_way() -> QuerySet[Match]:
    outlived = Q(gathering__status=ENDED) | Q(evening__lt=F("gathering__evening"))
    return Match.objects.filter(Q(table__status=SET_ASIDE) | (outlived & Q(table__status="playing")), over=False)


def _awaited(now: int) -> QuerySet[Match, str]:
    """The tables of rounds that one person plays alone, where somebody has come since. Only these can be paused."""
    round = Sitting.objects.filter(**{f"match__{each}": OuterRef(each) for each in ("gathering", "evening", "round")})
    others = Member.objects.able().filter(gathering=OuterRef("gathering"), resting=False, present_until__gt=now)
    seated = Seat.objects.filter(occupied=True, user=OuterRef("user"))
    others = others.filter(~Exists(seated), Q(user__owner=None) | Q(gathering__programs=True))
    alone = ~Exists(round.exclude(seat=0, match__number=1))
    waiting = Exists(others.filter(last_entered__lt=OuterRef("round")))
    return Match.objects.filter(alone, waiting, over=False).values_list("table", flat=True)


class GatheringClock:
    """Each piece of work is found again from the database, so any number of workers may run it, and die."""

    def __init__(self) -> None:
        self._resting: dict[str, float] = {}

    def run(self) -> None:
        self._resting = {id: until for id, until in self._resting.items() if until > time.monotonic()}
        now = timing.now_ms()
        # A break that has grown longer than any can be tells of a date that was set back.
        for gathering in _due(now, now + rounds.break_ms() + SKEW_MS):
            self._attempt(gathering.id, partial(_start_when_able, gathering))
        if not Match.objects.filter(over=False).exists():
            return
        for match in _in_the_way():
            self._attempt(match.table_id, partial(_clear, match))
        for table_id in _awaited(now):
            self._attempt(table_id, partial(tables.give_way, table_id))

    def _attempt(self, id: str, work: Callable[[], None]) -> None:
        """One that fails, or must wait, holds up no other."""
        if id in self._resting:
            return
        self._resting[id] = time.monotonic() + LOOK_AGAIN_SECONDS
        try:
            work()
        except Refusal:
            pass  # somebody got in first
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("The clock failed at gathering or table %s", id)


def _start_when_able(found: Gathering) -> None:
    if found.repeats:
        _schedule_the_next(found.id)
    pulse, now = heartbeats.pulse(), timing.now_ms()
    if not pulse.web_alive or now < pulse.resumed_at + RETURN_MS:
        return
    enough = rounds.has_enough(found, rounds.entrants(found).count())
    if enough or now > max(found.due_at or 0, pulse.resumed_at) + PATIENCE_MS:
        with store.changing(found.id) as gathering:
            if gathering.due_at == found.due_at:
                (rounds.start if enough else rounds.end)(gathering)


def _schedule_the_next(gathering_id: str) -> None:
    with store.changing(gathering_id) as gathering:
        if gathering.repeats and gathering.starts_at:
            starts_at = gathering.planned_start
            step = timedelta(days=REPEAT_DAYS[gathering.repeats])
            starts_at += step
            while starts_at <= dates.now():
                starts_at += step
            repeats, gathering.repeats = gathering.repeats, ""
            same = {"name": gathering.name, "zone": gathering.zone, "repeats": repeats}
            services.schedule(arrangement=gathering.arrangement, starts_at=starts_at, **same)


def _clear(match: Match) -> None:
    """A table that is set aside still scores if staff later have it paid."""
    if match.table.status == SET_ASIDE:
        with store.changing(match.gathering_id) as gathering:
            rounds.close(gathering, match)
    else:
        tables.stop(match.table_id)
