"""Asking someone to a table or a gathering, on whatever page they have open."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

import msgspec
from django.db import transaction
from django.db.models import Max, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts import relations, sanctions
from accounts.models import User
from gatherings import snapshot
from gatherings.models import ENDED
from plumbing import bus
from plumbing.batches import delete_in_batches
from plumbing.prepared import prepared
from plumbing.refusal import Refusal
from plumbing.sql import among
from tables.live.room import Room, Socket
from tables.storage import store

from ..models import Invitation

LASTS = timedelta(minutes=5)
KEPT_FOR = timedelta(days=1)
SHOWN = 3
TOPIC = "player:"


class Call(msgspec.Struct):
    id: int
    name: str  # the sender's
    avatar: str
    link: str
    gathering: str | None  # its name


class Inbox(msgspec.Struct, tag="state"):
    id: str
    version: int  # rises with each new invitation
    invitations: list[Call]


def send(sender: User, to: User, *, table: str | None = None, gathering: str | None = None) -> None:
    """It answers the same whether or not `to` is online, hidden, or blocks the sender."""
    sanctions.refuse_if_muted(sender)
    if relations.between(sender, to) != relations.FOLLOW:
        raise Refusal("not_eligible", why="follow_first")
    if not (_waits_at(sender, table) if table else _is_in(sender, gathering or "")):
        raise Refusal("not_eligible", why="nowhere_to_invite")
    if relations.between(to, sender) == relations.BLOCK:
        return
    where = {"table_id": table} if table else {"gathering_id": gathering}
    with transaction.atomic():
        if _recent().filter(sender=sender, to=to, **where).exists():
            return
        Invitation.objects.create(sender=sender, to=to, **where)
    inbox = read(to.pk)
    bus.publish([bus.state_message(TOPIC + inbox.id, inbox.version, msgspec.json.encode(inbox).decode())])


@prepared
def _latest_to(user_id: int) -> QuerySet[Invitation]:
    return Invitation.objects.filter(to=user_id).order_by("-pk")[:1]


def read(user_id: int) -> Inbox:
    latest = _latest_to.first(user_id)
    if latest is None or latest.at < timezone.now() - LASTS:
        return Inbox(str(user_id), latest.pk + 1 if latest else 1, [])
    welcome = (
        _recent()
        .filter(to=user_id, sender__is_active=True)
        .exclude(sender__in=relations.of_kind(user_id, relations.BLOCK))
    )
    still_open = welcome.filter(table__status="waiting") | welcome.filter(gathering__isnull=False).exclude(
        gathering__status=ENDED
    )
    return Inbox(str(user_id), latest.pk + 1, [_call(each) for each in still_open.order_by("-pk")[:SHOWN]])


def forget_old() -> None:
    delete_in_batches(Invitation.objects.filter(at__lt=timezone.now() - KEPT_FOR))


class InboxRoom(Room[Inbox]):
    prefix = TOPIC

    def read(self) -> Inbox:
        return read(int(self.id))

    @classmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[list[Inbox], list[str]]:
        latest = _recent().filter(among("to", [*map(int, versions)])).values_list("to").annotate(Max("pk"))
        return [read(user) for user, pk in latest if pk >= versions[str(user)]], []

    def decode(self, published: str) -> Inbox | None:
        return msgspec.json.decode(published, type=Inbox)

    def admit(self, socket: Socket, state: Inbox) -> None:
        """Invitations lapse with no new version, so what was just read is better than the room's own."""
        if state.version == self.version:
            self.state = state
        super().admit(socket, state)

    def show(self, state: Inbox, sockets: Iterable[Socket]) -> None:
        for socket in sockets:
            socket.push(msgspec.json.encode(state).decode())


def _recent() -> QuerySet[Invitation]:
    return Invitation.objects.filter(at__gte=timezone.now() - LASTS)


def _waits_at(user: User, table_id: str) -> bool:
    state = store.read(table_id)
    return state.status == "waiting" and state.seat_of(user.pk) is not None


def _is_in(user: User, gathering_id: str) -> bool:
    state = snapshot.read(gathering_id)
    return state.status != ENDED and state.member_of(user.pk) is not None


def _call(invitation: Invitation) -> Call:
    sender, gathering = invitation.sender, invitation.gathering
    link = reverse("gathering", args=[gathering.pk]) if gathering else reverse("table", args=[invitation.table_id])
    return Call(invitation.pk, sender.username, sender.shown_avatar, link, gathering.name if gathering else None)
