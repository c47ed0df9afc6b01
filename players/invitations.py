"""Asking someone to a table or a gathering."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Relation, User
from accounts.moderation import sanctions
from accounts.social import relations
from gatherings import snapshot
from gatherings.models import ENDED, Member
from plumbing.db.batches import delete_in_batches
from plumbing.db.sql import among
from plumbing.refusal import Refusal
from tables.models import Seat
from tables.storage import store

from .models import Invitation

LASTS = timedelta(minutes=5)
KEPT_FOR = timedelta(days=1)
SHOWN = 3


class Call(msgspec.Struct):
    id: int
    name: str  # the sender's
    avatar: str
    link: str
    gathering: str | None  # its name


def send(sender: User, to: User, *, table: str | None = None, gathering: str | None = None) -> None:
    """It answers the same whether or not `to` is online, hidden, or blocks the sender."""
    sanctions.refuse_if_muted(sender)
    if relations.between(sender, to) != relations.FOLLOW:
        raise Refusal("not_eligible", why="follow_first")
    if table:
        _check_table(sender, table)
    else:
        _check_gathering(sender, to, gathering or "")
    if relations.between(to, sender) == relations.BLOCK:
        return
    where = {"table_id": table} if table else {"gathering_id": gathering}
    with transaction.atomic():
        # A page remembers which it has answered by id, so one that is sent again replaces the first.
        new = Invitation.objects.create(sender=sender, to=to, **where)
        Invitation.objects.filter(sender=sender, to=to, pk__lt=new.pk, **where).delete()


def open_to(user_ids: Collection[int]) -> dict[int, list[Call]]:
    """The latest few that each user can still take up."""
    found: dict[int, list[Call]] = defaultdict(list)
    if Invitation.objects.filter(at__gte=(since := timezone.now() - LASTS)).exists():
        for each in _still_open().filter(among("to", user_ids), at__gte=since).order_by("-pk"):
            if len(found[each.to_id]) < SHOWN:
                found[each.to_id].append(_call(each))
    return found


def forget_old() -> None:
    delete_in_batches(Invitation.objects.filter(at__lt=timezone.now() - KEPT_FOR))


def _still_open() -> QuerySet[Invitation]:
    blocked = Relation.objects.filter(user=OuterRef("to"), other=OuterRef("sender"), kind=relations.BLOCK)
    seated = Seat.objects.filter(table=OuterRef("table"), table__status="waiting", user=OuterRef("sender"))
    member = Member.objects.staying().filter(gathering=OuterRef("gathering"), user=OuterRef("sender"))
    sender_is_there = Q(Exists(seated)) | Q(Exists(member.exclude(gathering__status=ENDED)))
    invitations = Invitation.objects.filter(sender_is_there, ~Exists(blocked), sender__is_active=True)
    return invitations.select_related("sender", "gathering")


def _check_table(sender: User, table_id: str) -> None:
    state = store.read(table_id)
    if state.status != "waiting" or state.seat_of(sender.pk) is None:
        raise Refusal("not_eligible", why="nowhere_to_invite")


def _check_gathering(sender: User, to: User, gathering_id: str) -> None:
    state = snapshot.read(gathering_id)
    if state.status == ENDED or state.member_of(sender.pk) is None:
        raise Refusal("not_eligible", why="nowhere_to_invite")
    if state.locked and not to.memberships.filter(gathering=gathering_id).exists():
        raise Refusal("not_eligible", why="invited_to_a_locked_door")


def _call(invitation: Invitation) -> Call:
    sender, gathering = invitation.sender, invitation.gathering
    link = reverse("gathering", args=[gathering.pk]) if gathering else reverse("table", args=[invitation.table_id])
    return Call(invitation.pk, sender.username, sender.shown_avatar, link, gathering.name if gathering else None)
