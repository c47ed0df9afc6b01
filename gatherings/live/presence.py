"""A member is present while they have a socket to the gathering or to one of its tables, and for a minute after."""

from collections.abc import Mapping
from functools import cache, partial

from django.db import transaction

from gatherings import snapshot, store
from gatherings.models import ENDED, Gathering, Match, Member
from gatherings.services import PRESENT_FOR_MS
from plumbing.db.sql import among
from plumbing.realtime import hub
from plumbing.realtime.room import Room
from tables import timing
from tables.live.room import TableRoom
from tables.state import TableState

from .room import GatheringRoom

EVERY_SECONDS = 2


def arrive(gathering_id: str, user_id: int) -> None:
    """At once, so that a round which starts in the next moment has them."""
    now = timing.now_ms()
    member = Member.objects.staying().filter(gathering=gathering_id, user=user_id)
    if not member.filter(present_until__gt=now).update(present_until=now + PRESENT_FOR_MS) and member.exists():
        with store.changing(gathering_id):
            member.update(present_until=now + PRESENT_FOR_MS)


def stamp(at_gatherings: Mapping[str, set[int]], at_tables: Mapping[str, set[int]]) -> None:
    """Each maps an id to the users who have a socket there."""
    here = {(gathering, user) for gathering, users in at_gatherings.items() for user in users}
    for table, gathering in Match.objects.filter(among("table", list(at_tables))).values_list("table", "gathering"):
        here |= {(gathering, user) for user in at_tables[table]}
    if not here:
        return
    with transaction.atomic():
        # A member who is locked is being changed, and will be stamped next time.
        free = Member.objects.select_for_update(skip_locked=True, no_key=True)
        gatherings, users = map(set, zip(*here, strict=True))
        near = free.filter(among("gathering", gatherings), among("user", users))
        members = [pk for pk, *where in near.values_list("pk", "gathering", "user") if tuple(where) in here]
        until = timing.now_ms() + PRESENT_FOR_MS + 1000 * EVERY_SECONDS
        Member.objects.filter(among("id", members)).update(present_until=until)


def touch_outdated(shown: Mapping[str, snapshot.Snapshot]) -> None:
    """A minute or a pause runs out, or a member is renamed or suspended, with no change to the gathering itself."""
    standings = snapshot.standings(list(shown))
    for id, state in shown.items():
        pause_ran_out = state.paused and not Gathering.objects.get(pk=id).is_paused
        if pause_ran_out or standings.get(id, []) != state.members:
            store.touch(id)


async def _keep_up(shared: hub.Hub) -> None:
    gatherings = {room: room.state for room in shared.rooms_of(GatheringRoom) if room.state}
    at_gatherings = {room.id: _users(room) for room, state in gatherings.items() if state.status != ENDED}
    at_tables = {room.id: _users(room) for room in shared.rooms_of(TableRoom) if _may_be_a_match(room.state)}
    if at_gatherings or at_tables:
        await shared.query(partial(stamp, at_gatherings, at_tables))
    if gatherings:
        await shared.query(partial(touch_outdated, {state.id: state for state in gatherings.values()}))


def _may_be_a_match(table: TableState | None) -> bool:
    return table is not None and table.private and table.hosting is None


def _users(room: Room[snapshot.Snapshot] | TableRoom) -> set[int]:
    return {socket.user for socket in room.sockets if socket.user}


@cache
def running() -> None:
    """Started by the first call. Call it on the event loop."""
    shared = hub.running()
    shared.every(EVERY_SECONDS, partial(_keep_up, shared))
