"""What members, hosts and staff do to a gathering. Each raises Refusal or has done it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils.translation import get_language

from accounts.models import User
from accounts.services import keep_longer
from plumbing import dates
from plumbing.refusal import Refusal
from tables import services as tables
from tables import timing
from tables.chat import tidy

from . import rounds, store
from .models import ENDED, LONGEST_NAME, MOST_MEMBERS, PLAYING, Arrangement, Gathering, Member, Sitting

PRESENT_FOR_MS = 60_000
LONG_GONE_MS = 30 * 24 * 3_600_000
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
    hosted = Gathering.objects.filter(public=True, host__user=user).exclude(status=ENDED)
    if public and settings.TIENLEN_RATE_LIMITS and hosted.count() >= MOST_PUBLIC_A_HOST:
        raise Refusal("not_eligible", why="too_many_public")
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
    _check(arrangement)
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
            _refuse_if_ended(gathering)
            if gathering.locked and member is None and gathering.members.with_a_key().exists():
                raise Refusal("not_eligible", why="door_locked")
            if gathering.members.staying().filter(user__isnull=False).count() >= MOST_MEMBERS:
                raise Refusal("table_full", why="gathering_full")
            member = member or Member(gathering=gathering, user=user, unknown_to_host=_host_is_long_gone(gathering))
            member.left, member.resting, member.joined_at = False, False, now
        member.kept_name, member.present_until = user.username, now + PRESENT_FOR_MS
        member.save()
        keep_longer(user)


def leave(user: User, gathering_id: str) -> None:
    """A bot plays out any seat, and its result is still theirs. Leaving again is no error."""
    with store.changing(gathering_id) as gathering:
        if _is_host(user, gathering):
            _vouch_for_all(gathering)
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


def start_round(user: User, gathering_id: str, *, standing_in: bool = False) -> None:
    """A host's flat battery must not end the evening, so any member may stand in for one who is not present."""
    for _ in range(START_TRIES):
        try:
            with (_for_the_host if standing_in else _as_host)(user, gathering_id) as gathering:
                _refuse_unless_between_rounds(gathering)
                if gathering.starts_at:
                    raise Refusal("not_eligible", why="clock_starts_rounds")
                rounds.start(gathering)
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
    _check(arrangement)
    with _as_host(user, gathering_id) as gathering:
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
    with _as_host(user, gathering_id) as gathering:
        gathering.locked = locked


def hand_over(user: User, gathering_id: str, member_id: int) -> None:
    with _as_host(user, gathering_id) as gathering:
        _make_host(gathering, member_id)


def name_host_as_staff(gathering_id: str, member_id: int | None) -> None:
    """For a gathering whose host cannot come back. It opens the door too, as whoever is to host may be outside."""
    with store.changing(gathering_id) as gathering:
        gathering.locked = False
        if member_id:
            _make_host(gathering, member_id)


def remove(user: User, gathering_id: str, member_id: int) -> None:
    """For good: they lose their place in the standings, and any seat."""
    with _as_host(user, gathering_id) as gathering:
        _refuse_if_ended(gathering)
        if member_id == gathering.host_id:
            raise Refusal("not_eligible", why="host_stays")
        if (member := gathering.members.filter(pk=member_id).first()) is None:
            raise Refusal("not_found", why="no_such_member")
        gathering.members.filter(pk=member_id).update(removed=True)
    if member.user:
        leave_tables(member.user, gathering_id, barring=member.user)


def end(user: User, gathering_id: str) -> None:
    with _as_host(user, gathering_id) as gathering:
        rounds.end(gathering)


def end_as_staff(gathering_id: str) -> bool:
    """False where it had ended already. One that was to repeat no longer does."""
    with store.changing(gathering_id) as gathering:
        was_on = gathering.status != ENDED
        rounds.end(gathering)
    return was_on


def _repeating(starts_at: datetime, repeats: str, zone: str) -> dict[str, object]:
    return {"repeats": repeats, "zone": zone, "time_of_day": starts_at.astimezone(ZoneInfo(zone)).time()}


def _new(name: str, arrangement: Arrangement, starts_at: datetime | None, **fields: object) -> Gathering:
    _check(arrangement)
    gathering = Gathering(
        id=tables.unused_id(Gathering),
        name=_checked_name(name),
        seed=secrets.randbits(48),
        language=get_language() or "",
        created_at=dates.now(),
        **fields,
    )
    if starts_at:
        _set_start(gathering, starts_at)
    gathering.arrange(arrangement)
    gathering.save(force_insert=True)
    return gathering


@contextmanager
def _as_host(user: User, gathering_id: str) -> Iterator[Gathering]:
    with store.changing(gathering_id) as gathering:
        if not _is_host(user, gathering):
            raise Refusal("not_eligible", why="not_the_host")
        _vouch_for_all(gathering)
        yield gathering


@contextmanager
def _for_the_host(user: User, gathering_id: str) -> Iterator[Gathering]:
    with store.changing(gathering_id) as gathering:
        hosts = gathering.members.filter(pk=gathering.host_id or 0, present_until__gt=timing.now_ms())
        if hosts.exists() or not gathering.members.able().people().filter(user=user).exists():
            raise Refusal("not_eligible", why="not_the_host")
        yield gathering


def _is_host(user: User, gathering: Gathering) -> bool:
    return gathering.members.filter(pk=gathering.host_id or 0, user=user).exists()


def _make_host(gathering: Gathering, member_id: int) -> None:
    if not gathering.members.able().people().filter(pk=member_id).update(unknown_to_host=False):
        raise Refusal("not_found", why="no_such_member")
    gathering.host_id = member_id


def _host_is_long_gone(gathering: Gathering) -> bool:
    """Then whoever finds the link may play, but must not inherit a family's standings."""
    members = gathering.members.filter(unknown_to_host=False)
    hosts = members.filter(pk=gathering.host_id) if gathering.host_id else members
    last_seen = hosts.aggregate(at=Max("present_until"))["at"]
    return last_seen is not None and last_seen < timing.now_ms() - LONG_GONE_MS


def _vouch_for_all(gathering: Gathering) -> None:
    """The host is here, and sees who has come."""
    gathering.members.filter(unknown_to_host=True).update(unknown_to_host=False)


def _set_start(gathering: Gathering, starts_at: datetime | None) -> None:
    if starts_at and not dates.now() + EARLIEST_START <= starts_at <= dates.now() + LATEST_START:
        raise Refusal("bad_request", why="bad_starts_at")
    gathering.starts_at, gathering.due_at = starts_at, int(starts_at.timestamp() * 1000) if starts_at else None


def _check(arrangement: Arrangement) -> None:
    tables.check_terms(arrangement.terms, stake=0, rules=arrangement.rules, private=True)


def _checked_name(typed: str) -> str:
    if not 0 < len(name := tidy(typed)) <= LONGEST_NAME:
        raise Refusal("bad_request", why="bad_gathering_name")
    return name


def _refuse_if_ended(gathering: Gathering) -> None:
    if gathering.status == ENDED:
        raise Refusal("not_eligible", why="gathering_ended")


def _refuse_unless_between_rounds(gathering: Gathering) -> None:
    _refuse_if_ended(gathering)
    if gathering.status == PLAYING:
        raise Refusal("not_eligible", why="round_in_play")
