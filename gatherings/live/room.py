"""A gathering as a topic."""

from collections.abc import Callable, Mapping
from functools import cache

import msgspec
from django.utils import translation

from gatherings import snapshot
from gatherings.models import TOPIC, Gathering
from gatherings.snapshot import Snapshot
from gatherings.web import changes, serializers
from plumbing.db.sql import among
from plumbing.realtime.room import Room, Socket

ALWAYS_WHOLE_BYTES = 4_096


class GatheringRoom(Room[Snapshot]):
    prefix = TOPIC

    def read(self) -> Snapshot:
        return snapshot.read(self.id)

    @classmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[list[Snapshot], list[str]]:
        stored = Gathering.objects.filter(among("id", list(versions))).values_list("pk", "version")
        return [snapshot.read(id) for id, version in stored if version > versions[id]], []

    def decode(self, published: str) -> Snapshot:
        return msgspec.json.decode(published, type=Snapshot)

    def messages(self, state: Snapshot, before: Snapshot | None) -> Callable[[Socket], str]:
        """A large gathering is sent whole only when more than its members and tables has changed."""
        changed = before and changes.between(before, state)
        in_brief = changed and msgspec.json.encode(changed).decode()

        @cache
        def head(language: str) -> bytes:
            with translation.override(language):
                return msgspec.json.encode(serializers.public(state))[:-1] + b","

        def message(socket: Socket) -> str:
            whole, own = head(socket.language), serializers.private(state, socket.user)
            # One that is behind may skip a message, and then could not apply the next change.
            is_in_step = before and not socket.behind and own == serializers.private(before, socket.user)
            if in_brief and is_in_step and len(whole) > ALWAYS_WHOLE_BYTES:
                return in_brief
            return (whole + msgspec.json.encode(own)[1:]).decode()

        return message

    def listeners(self) -> list[Socket]:
        return [socket for socket in self.sockets if self.state and self.state.member_of(socket.user)]
