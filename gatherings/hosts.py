"""Who may act for a gathering: its host, a second host, and in their absence a member."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Max

from accounts.models import User
from plumbing.refusal import Refusal
from tables import timing

from . import store
from .models import LONG_GONE_MS, Gathering, MemberSet


@contextmanager
def acting(user: User, gathering_id: str) -> Iterator[Gathering]:
    """As the host or the second host."""
    with store.changing(gathering_id) as gathering:
        if not is_one(user, gathering):
            raise Refusal("not_eligible", why="not_the_host")
        vouch_for_all(gathering)
        yield gathering


@contextmanager
def standing_in(user: User, gathering_id: str, *, gone_ms: int = 0) -> Iterator[Gathering]:
    """As a host, or as any member once no host has been present for so long."""
    with store.changing(gathering_id) as gathering:
        if is_one(user, gathering):
            vouch_for_all(gathering)
        else:
            is_attended = _of(gathering).filter(present_until__gt=timing.now_ms() - gone_ms).exists()
            if is_attended or not gathering.members.able().people().filter(user=user).exists():
                raise Refusal("not_eligible", why="not_the_host")
        yield gathering


def hand_over(user: User, gathering_id: str, member_id: int) -> None:
    with _appointing(user, gathering_id) as gathering:
        gathering.host_id = _appointed(gathering, member_id)


def name_second(user: User, gathering_id: str, member_id: int | None) -> None:
    with _appointing(user, gathering_id) as gathering:
        if member_id and member_id == gathering.host_id:
            raise Refusal("not_eligible", why="host_already")
        gathering.second_host_id = member_id and _appointed(gathering, member_id)


def name_as_staff(gathering_id: str, member_id: int | None) -> None:
    """For a gathering whose host cannot come back. It opens the door too, as whoever is to host may be outside."""
    with store.changing(gathering_id) as gathering:
        gathering.locked = False
        if member_id:
            gathering.host_id = _appointed(gathering, member_id)


def is_one(user: User, gathering: Gathering) -> bool:
    return _of(gathering).filter(user=user).exists()


def are_long_gone(gathering: Gathering) -> bool:
    """Then whoever finds the link may play, but must not inherit a family's standings."""
    members = gathering.members.filter(unknown_to_host=False)
    return _long_gone(members & _of(gathering) if gathering.host_id else members)


def vouch_for_all(gathering: Gathering) -> None:
    """A host is here, and sees who has come."""
    gathering.members.filter(unknown_to_host=True).update(unknown_to_host=False)


@contextmanager
def _appointing(user: User, gathering_id: str) -> Iterator[Gathering]:
    """A second host cannot push out a host who still comes."""
    with acting(user, gathering_id) as gathering:
        first = gathering.members.filter(pk=gathering.host_id or 0)
        if first.heirs().exclude(user=user).exists() and not _long_gone(first):
            raise Refusal("not_eligible", why="not_the_host")
        yield gathering


def _appointed(gathering: Gathering, member_id: int) -> int:
    if not gathering.members.able().people().filter(pk=member_id).update(unknown_to_host=False):
        raise Refusal("not_found", why="no_such_member")
    return member_id


def _of(gathering: Gathering) -> MemberSet:
    return gathering.members.filter(pk__in=[gathering.host_id or 0, gathering.second_host_id or 0])


def _long_gone(members: MemberSet) -> bool:
    last_seen = members.aggregate(at=Max("present_until"))["at"]
    return last_seen is not None and last_seen < timing.now_ms() - LONG_GONE_MS
