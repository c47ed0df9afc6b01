"""The one way in which a gathering is written.

Locks are taken in one order: a table, its gathering, then users. So nothing here may change a table that exists.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import msgspec
from django.db import Error, transaction

from plumbing import bus
from plumbing.refusal import Refusal

from . import snapshot
from .models import TOPIC, Gathering


@contextmanager
def changing(gathering_id: str) -> Iterator[Gathering]:
    """The locked row, which is then saved with its next version and announced. A Refusal undoes everything."""
    with transaction.atomic():
        gathering = Gathering.objects.select_for_update(no_key=True).filter(pk=gathering_id).first()
        if gathering is None:
            raise Refusal("not_found")
        yield gathering
        _keep_a_host(gathering)
        gathering.version += 1
        gathering.save()
        transaction.on_commit(partial(_announce, gathering_id))


def touch(gathering_id: str) -> None:
    """For what changes outside it, such as a member's name or presence."""
    with changing(gathering_id):
        pass


def _keep_a_host(gathering: Gathering) -> None:
    if not gathering.by_staff:
        able = list(gathering.members.able().people().order_by("joined_at", "pk").values_list("pk", flat=True))
        if gathering.host_id not in able:
            gathering.host_id = next(iter(able), None)


def _announce(gathering_id: str) -> None:
    with suppress(Error):  # the change is made, and rooms will find it by themselves
        state = snapshot.read(gathering_id)
        bus.publish([bus.state_message(TOPIC + state.id, state.version, msgspec.json.encode(state).decode())])
