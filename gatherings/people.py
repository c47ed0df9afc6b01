"""What becomes of memberships as a guest signs in or an account goes."""

from typing import Any

from django.db.models import F

from accounts.models import User
from accounts.services import name_once_deleted
from tables.models import ChatLine

from . import selectors, services, store
from .models import TOPIC, Gathering, Member


def carry_memberships_over(guest: User, account: User) -> None:
    for gathering_id in _gatherings_of(guest):
        with store.changing(gathering_id) as gathering:
            if member := gathering.members.filter(user=guest).first():
                _carry_over(gathering, member, account)
                ChatLine.objects.filter(author=guest, topic=TOPIC + gathering_id).update(author=account)
        if account.memberships.filter(gathering=gathering_id, removed=True).exists():
            services.leave_tables(guest, gathering_id, barring=account)


def announce(user: User) -> None:
    """After a suspension, which may leave a gathering in need of a host."""
    for gathering in selectors.going_on(user.pk):
        store.touch(gathering.id)


def forget(user: User) -> None:
    """Their results stay, under no name."""
    for gathering_id in _gatherings_of(user):
        with store.changing(gathering_id) as gathering:
            gathering.members.filter(user=user).update(left=True, kept_name=name_once_deleted(user))


def own_data(user: User) -> list[dict[str, Any]]:
    memberships = user.memberships.order_by("pk")
    columns = ("gathering", "score", "wins", "sessions", "left", "removed")
    return [dict(row) for row in memberships.values(*columns, name=F("gathering__name"))]


def _gatherings_of(user: User) -> list[str]:
    return list(user.memberships.values_list("gathering", flat=True))


def _carry_over(gathering: Gathering, member: Member, account: User) -> None:
    own = gathering.members.filter(user=account).first()
    if own is None:
        member.user, member.kept_name = account, account.username
        member.save()
        return
    # Or a player could try each round as a new guest, and keep the wins.
    rounds = own.sittings.values("match__round")
    suspect = rounds if gathering.public else member.sittings.filter(match__round__in=rounds)
    if suspect.exists() or own.removed or member.removed:
        gathering.members.filter(pk=member.pk).update(left=True)
        return
    member.sittings.update(member=own)
    for total in ("score", "wins", "sessions"):
        setattr(own, total, getattr(own, total) + getattr(member, total))
    for latest in ("present_until", "last_entered", "last_sat_out", "sat_out"):
        setattr(own, latest, max(getattr(own, latest), getattr(member, latest)))
    own.left = own.left and member.left
    own.save()
    if gathering.host_id == member.pk:
        gathering.host_id = own.pk
    member.delete()
