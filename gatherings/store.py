"""The one way in which a gathering is written.

Locks are taken in one order: a table, its gathering, then users. So a table that exists must be locked beforehand.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import msgspec
from django.db import Error, transaction
from django.db.models import Case, Q, When
from django.forms import model_to_dict

from plumbing.realtime import bus
from plumbing.refusal import Refusal
from tables import timing

from . import snapshot
from .models import TOPIC, Gathering


@contextmanager
def changing(gathering_id: str, *, surely: bool = False) -> Iterator[Gathering]:
    """The locked row. If anything then differs it is saved with its next version and announced.

    A Refusal undoes everything.
    """
    with transaction.atomic():
        gathering = Gathering.objects.select_for_update(no_key=True).filter(pk=gathering_id).first()
        if gathering is None:
            raise Refusal("not_found")
        before = None if surely else _contents(gathering)
        yield gathering
        _keep_a_host(gathering)
        if surely or _contents(gathering) != before:
            gathering.version += 1
            gathering.save()
            transaction.on_commit(partial(_announce, gathering_id))


def touch(gathering_id: str) -> None:
    """For what changes outside it, such as a member's name or presence."""
    with changing(gathering_id, surely=True):
        pass


def _contents(gathering: Gathering) -> object:
    present = Q(present_until__gt=timing.now_ms())
    members = gathering.members.annotate(present=present).order_by("pk")
    shown = members.values_list("pk", "user", "resting", "left", "removed", "score", "wins", "sessions", "present")
    claims = gathering.claims.order_by("pk").values_list("pk", "member")
    return model_to_dict(gathering), list(shown), list(claims), gathering.matches.filter(over=False).count()


def _keep_a_host(gathering: Gathering) -> None:
    """The second host takes over, or else the member who has been there longest, of those present if any is."""
    heirs = gathering.members.heirs()
    if not gathering.by_staff and not heirs.filter(pk=gathering.host_id or 0).exists():
        first = (When(pk=gathering.second_host_id or 0, then=0), When(present_until__gt=timing.now_ms(), then=1))
        gathering.host_id = (
            heirs.order_by(Case(*first, default=2), "joined_at", "pk").values_list("pk", flat=True).first()
        )
        if gathering.host_id is None and not gathering.members.with_a_key().exists():
            gathering.locked = False  # nobody is left who could open it
    if (
        gathering.second_host_id
        and not heirs.exclude(pk=gathering.host_id or 0).filter(pk=gathering.second_host_id).exists()
    ):
        gathering.second_host_id = None


def _announce(gathering_id: str) -> None:
    with suppress(Error):  # the change is made, and rooms will find it by themselves
        state = snapshot.read(gathering_id)
        bus.publish([bus.state_message(TOPIC + state.id, state.version, msgspec.json.encode(state).decode())])
