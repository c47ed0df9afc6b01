"""What calls a player away from whatever page they have open: an invitation, or a round that has begun."""

import time
from collections.abc import Callable, Collection, Mapping

import msgspec

from gatherings.selectors import tables_to_play
from plumbing.realtime.room import Room, Socket

from . import invitations


class Inbox(msgspec.Struct, tag="state"):
    id: str
    version: int  # when it was read
    invitations: list[invitations.Call]
    table: str | None  # their seat in a gathering's round


class InboxRoom(Room[Inbox]):
    """Nothing publishes to it. Each web process reads all its inboxes once a second, so what lapses goes too."""

    prefix = "player:"

    def read(self) -> Inbox:
        return read([int(self.id)])[0]

    @classmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[list[Inbox], list[str]]:
        return read([*map(int, versions)]), []

    def decode(self, published: str) -> None:
        return None

    def take(self, state: Inbox) -> None:
        if self.state is None or (state.invitations, state.table) != (self.state.invitations, self.state.table):
            super().take(state)

    def messages(self, state: Inbox, before: Inbox | None) -> Callable[[Socket], str]:
        return lambda _: msgspec.json.encode(state).decode()


def read(user_ids: Collection[int]) -> list[Inbox]:
    version = time.monotonic_ns() // 1_000
    calls, tables = invitations.open_to(user_ids), tables_to_play(user_ids)
    return [Inbox(str(user), version, calls.get(user, []), tables.get(user)) for user in user_ids]
