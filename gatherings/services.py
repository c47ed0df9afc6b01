"""What members, hosts and staff do to a gathering. Each raises Refusal or has done it."""

import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import get_language

from accounts.models import User
from accounts.services import keep_longer
from plumbing import dates
from plumbing.refusal import Refusal
from tables import services as tables
from tables import timing
from tables.chat import tidy

from . import hosts, rounds, store
from .models import (
    ENDED,
    LONG_GONE_MS,
    LONGEST_NAME,
    MOST_MEMBERS,
    OPEN,
    PLAYING,
    Arrangement,
    Gathering,
    Member,
    Sitting,
)
from .seating import Tables

PRESENT_FOR_MS = 60_000
MOST_PUBLIC_A_HOST = 3
EARLIEST_START, LATEST_START = timedelta(minutes=-5), timedelta(days=366)
START_TRIES = 3


@transaction.atomic
def create(
    user: User, *, name: str, arrangement: Arrangement, starts_at: datetime | None = None, public: bool = False
) -> str:
    """The id of a new gathering, with this user as its host."""
    if user.is_program:
        raise Refusal("not_eligible", why="not_for_programs")
    if public and user.is_guest:
        raise Refusal("account_required", why="public_needs_account")
    if public:
        _refuse_too_many_public(user)
    gathering = _new(name, arrangement, starts_at, public=public)
    join(user, gathering.id)
    return gathering.id


def schedule(
    *, name: str, arrangement: Arrangement, starts_at: datetime, repeats: str = "", zone: str = "UTC"
) -> Gathering:
    """A tournament of the site's own. `repeats` is blank, `daily` or `weekly`, at the same time of day in `zone`."""
    return _new(name, arrangement, starts_at, public=True, by_staff=True, **_repeating(starts_at, repeats, zone))


def reschedule(
    gathering_id: str, *, name: str, arrangement: Arrangement, starts_at: datetime, repeats: str, zone: str
) -> Gathering:
    """Those who have joined stay, and repeats follow the change."""
    _check(arrangement, public=True)
    with store.changing(gathering_id) as gathering:
        if not gathering.is_staffs_to_change:
            raise Refusal("not_eligible", why="has_started")
        for field, value in (_repeating(starts_at, repeats, zone) | {"name": _checked_name(name)}).items():
            setattr(gathering, field, value)
        _set_start(gathering, starts_at)
        gathering.arrange(arrangement)
    return gathering


def join(user: User, gathering_id: str) -> None:
    with store.changing(gathering_id) as gathering:
        now = timing.now_ms()
        member = gathering.members.filter(user=user).first()
        if member and member.removed:
            raise Refusal("not_eligible", why="removed_from_gathering")
        if user.is_program and not gathering.programs:
            raise Refusal("not_eligible", why="no_programs")
        if member is None or member.left:
            is_kept = gathering.members.with_a_key().exists()
            # Once all its guests have expired, somebody must be able to come in and begin an evening.
            if is_kept or gathering.public:
                _refuse_if_ended(gathering)
            if gathering.locked and member is None and is_kept:
                raise Refusal("not_eligible", why="door_locked")
            refuse_if_full(gathering)
            member = member or Member(gathering=gathering, user=user, unknown_to_host=hosts.are_long_gone(gathering))
            member.left, member.resting, member.joined_at = False, False, now
        member.kept_name, member.present_until = user.username, now + PRESENT_FOR_MS
        member.save()
        keep_longer(user)


def refuse_if_full(gathering: Gathering) -> None:
    if gathering.members.staying().filter(user__isnull=False).count() >= MOST_MEMBERS:
        raise Refusal("table_full", why="gathering_full")


def leave(user: User, gathering_id: str) -> None:
    """A bot plays out any seat, and its result is still theirs. Leaving again is no error."""
    with store.changing(gathering_id) as gathering:
        if hosts.is_one(user, gathering):
            hosts.vouch_for_all(gathering)
        gathering.members.filter(user=user).update(left=True)
    leave_tables(user, gathering_id)


def leave_tables(user: User, gathering_id: str, *, barring: User | None = None) -> None:
    """Hand a member's seat in this round to a bot. With `barring`, that user has it, and may not take it back."""
    sittings = Sitting.objects.filter(member__gathering=gathering_id, member__user=user, match__over=False)
    for table_id in sittings.values_list("match", flat=True):
        with suppress(Refusal):
            tables.expel(barring.pk, table_id) if barring else tables.leave(user, table_id)


def rest(user: User, gathering_id: str, *, resting: bool) -> None:
    """From the next round."""
    with store.changing(gathering_id) as gathering:
        if not gathering.members.staying().filter(user=user).update(resting=resting):
            raise Refusal("not_seated", why="not_a_member")


def start_round(user: User, gathering_id: str, *, standing_in: bool = False, by_hand: Tables | None = None) -> None:
    """A host's flat battery must not end the evening, so any member may stand in for one who is not present."""
    for _ in range(START_TRIES):
        try:
            with (hosts.standing_in if standing_in else hosts.acting)(user, gathering_id) as gathering:
                _refuse_unless_between_rounds(gathering)
                if gathering.starts_at:
                    raise Refusal("not_eligible", why="clock_starts_rounds")
                rounds.start(gathering, by_hand)
                return
        except Refusal as refusal:
            # These are about a member who has just sat down elsewhere, or been suspended, and not about the host.
            if refusal.code not in ("already_seated", "login_required"):
                raise
    raise Refusal("unavailable")


def rearrange(
    user: User,
    gathering_id: str,
    arrangement: Arrangement,
    *,
    name: str | None = None,
    starts_at: datetime | None = None,
    untimed: bool = False,
) -> None:
    """`name` and `starts_at` stay where they are left out. `untimed` takes the starting time away."""
    with hosts.acting(user, gathering_id) as gathering:
        _check(arrangement, public=gathering.public)
        _refuse_unless_between_rounds(gathering)
        if arrangement.rounds is not None and arrangement.rounds <= gathering.round:
            raise Refusal("bad_request", why="rounds_are_played")
        name = gathering.name if name is None else _checked_name(name)
        if gathering.public and user.is_guest and name != gathering.name:
            raise Refusal("account_required", why="public_needs_account")
        if (starts_at or untimed) and starts_at != gathering.starts_at:
            if gathering.round:
                raise Refusal("not_eligible", why="has_started")
            _set_start(gathering, starts_at)
        gathering.name = name
        gathering.arrange(arrangement)


def lock(user: User, gathering_id: str, *, locked: bool) -> None:
    with hosts.acting(user, gathering_id) as gathering:
        gathering.locked = locked


def remove(user: User, gathering_id: str, member_id: int) -> None:
    """For good: they lose their place in the standings, and any seat."""
    with hosts.acting(user, gathering_id) as gathering:
        _refuse_if_ended(gathering)
        if (member := gathering.members.filter(pk=member_id).first()) is None:
            raise Refusal("not_found", why="no_such_member")
        if member_id == gathering.host_id or member.user == user:
            raise Refusal("not_eligible", why="host_stays")
        gathering.claims.filter(Q(member=member) | Q(user=member.user)).delete()
        gathering.members.filter(pk=member_id).update(removed=True)
    if member.user:
        leave_tables(member.user, gathering_id, barring=member.user)


def end(user: User, gathering_id: str) -> None:
    """In a private one, so may any member whom a host has seen, once no host has come for a month."""
    with hosts.standing_in(user, gathering_id, gone_ms=LONG_GONE_MS) as gathering:
        is_family = not gathering.public and gathering.members.heirs().filter(user=user).exists()
        if not is_family and not hosts.is_one(user, gathering):
            raise Refusal("not_eligible", why="not_the_host")
        rounds.end(gathering)


def begin_evening(user: User, gathering_id: str) -> None:
    """Rounds and scores start again. Any member may, once no host has come for a month."""
    with hosts.standing_in(user, gathering_id, gone_ms=LONG_GONE_MS) as gathering:
        if gathering.status != ENDED:
            raise Refusal("not_eligible", why="evening_is_on")
        if gathering.is_tournament:
            raise Refusal("not_eligible", why="tournament_is_final")
        if gathering.public:
            _refuse_too_many_public(user)
        gathering.status, gathering.evening, gathering.round, gathering.starts_at = OPEN, gathering.evening + 1, 0, None
        gathering.members.update(score=0, wins=0, sessions=0, last_entered=0, last_sat_out=0, sat_out=0, resting=False)
        gathering.members.filter(user=user).update(present_until=timing.now_ms() + PRESENT_FOR_MS)


def end_as_staff(gathering_id: str) -> bool:
    """False where it had ended already. One that was to repeat no longer does."""
    with store.changing(gathering_id) as gathering:
        was_on = gathering.status != ENDED
        rounds.end(gathering)
        if not gathering.by_staff:
            gathering.public = gathering.is_tournament  # or its host could list it again with another evening
    return was_on


def _repeating(starts_at: datetime, repeats: str, zone: str) -> dict[str, object]:
    return {"repeats": repeats, "zone": zone, "time_of_day": starts_at.astimezone(ZoneInfo(zone)).time()}


def _new(
    name: str, arrangement: Arrangement, starts_at: datetime | None, *, public: bool, **fields: object
) -> Gathering:
    _check(arrangement, public=public)
    gathering = Gathering(
        id=tables.unused_id(Gathering),
        name=_checked_name(name),
        seed=secrets.randbits(48),
        language=get_language() or "",
        created_at=dates.now(),
        public=public,
        **fields,
    )
    if starts_at:
        _set_start(gathering, starts_at)
    gathering.arrange(arrangement)
    gathering.save(force_insert=True)
    return gathering


def _set_start(gathering: Gathering, starts_at: datetime | None) -> None:
    if starts_at and not dates.now() + EARLIEST_START <= starts_at <= dates.now() + LATEST_START:
        raise Refusal("bad_request", why="bad_starts_at")
    gathering.starts_at, gathering.due_at = starts_at, int(starts_at.timestamp() * 1000) if starts_at else None


def _check(arrangement: Arrangement, *, public: bool) -> None:
    if public and not arrangement.terms.timed:
        raise Refusal("bad_request", why="public_needs_a_clock")
    tables.check_terms(arrangement.terms, stake=0, rules=arrangement.rules, private=True)


def _checked_name(typed: str) -> str:
    if not 0 < len(name := tidy(typed)) <= LONGEST_NAME:
        raise Refusal("bad_request", why="bad_gathering_name")
    return name


def _refuse_too_many_public(user: User) -> None:
    hosted = Gathering.objects.filter(public=True, host__user=user).exclude(status=ENDED)
    if settings.TIENLEN_RATE_LIMITS and hosted.count() >= MOST_PUBLIC_A_HOST:
        raise Refusal("not_eligible", why="too_many_public")


def _refuse_if_ended(gathering: Gathering) -> None:
    if gathering.status == ENDED:
        raise Refusal("not_eligible", why="gathering_ended")


def _refuse_unless_between_rounds(gathering: Gathering) -> None:
    _refuse_if_ended(gathering)
    if gathering.status == PLAYING:
        raise Refusal("not_eligible", why="round_in_play")
