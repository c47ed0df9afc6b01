"""What becomes of memberships as a guest signs in or an account goes."""

from typing import Any

from django.db.models import Exists, F, OuterRef

from accounts.models import User
from accounts.services import name_once_deleted
from tables.models import ChatLine

from . import selectors, services, store
from .models import TOPIC, Claim, Gathering, Member


def carry_memberships_over(guest: User, account: User) -> None:
    _withdraw_claims(guest)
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
    _withdraw_claims(user)
    for gathering_id in _gatherings_of(user):
        with store.changing(gathering_id) as gathering:
            gathering.members.filter(user=user).update(left=True, kept_name=name_once_deleted(user))


def own_data(user: User) -> list[dict[str, Any]]:
    memberships = user.memberships.order_by("pk")
    columns = ("gathering", "total", "score", "wins", "sessions", "left", "removed")
    return [dict(row) for row in memberships.values(*columns, name=F("gathering__name"))]


def played_together(one: Member, other: Member) -> bool:
    """In the same round, so they are two people."""
    same_round = {f"match__{each}": OuterRef(f"match__{each}") for each in ("evening", "round")}
    return one.sittings.filter(Exists(other.sittings.filter(**same_round))).exists()


def absorb(gathering: Gathering, kept: Member, other: Member) -> None:
    """Make one row of two that are the same person's."""
    other.sittings.update(member=kept)
    for total in ("total", "score", "wins", "sessions"):
        setattr(kept, total, getattr(kept, total) + getattr(other, total))
    for latest in ("present_until", "last_entered", "last_sat_out", "sat_out"):
        setattr(kept, latest, max(getattr(kept, latest), getattr(other, latest)))
    kept.left, kept.unknown_to_host = kept.left and other.left, kept.unknown_to_host and other.unknown_to_host
    kept.save()
    if gathering.host_id == other.pk:
        gathering.host_id = kept.pk
    if gathering.second_host_id == other.pk:
        gathering.second_host_id = kept.pk
    other.delete()


def _withdraw_claims(user: User) -> None:
    for gathering_id in list(Claim.objects.filter(user=user).values_list("gathering", flat=True)):
        with store.changing(gathering_id) as gathering:
            gathering.claims.filter(user=user).delete()


def _gatherings_of(user: User) -> list[str]:
    return list(user.memberships.values_list("gathering", flat=True))


def _carry_over(gathering: Gathering, member: Member, account: User) -> None:
    own = gathering.members.filter(user=account).first()
    if own is None:
        member.user, member.kept_name = account, account.username
        member.save()
        return
    # Or a player could try each round as a new guest, and keep the wins.
    is_suspect = own.sittings.exists() if gathering.public else played_together(own, member)
    if is_suspect or own.removed or member.removed:
        gathering.members.filter(pk=member.pk).update(left=True)
    else:
        absorb(gathering, own, member)
