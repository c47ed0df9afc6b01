"""A gathering as a topic."""

from collections.abc import Iterable, Mapping
from functools import cache

import msgspec
from django.utils import translation

from gatherings import snapshot
from gatherings.models import TOPIC, Gathering
from gatherings.snapshot import Snapshot
from gatherings.web import client_view
from plumbing.sql import among
from tables.live.room import Room, Socket


class GatheringRoom(Room[Snapshot]):
    prefix = TOPIC

    def read(self) -> Snapshot:
        return snapshot.read(self.id)

    @classmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[list[Snapshot], list[str]]:
        stored = Gathering.objects.filter(among("id", list(versions))).values_list("pk", "version")
        return [snapshot.read(id) for id, version in stored if version > versions[id]], []

    def decode(self, published: str) -> Snapshot | None:
        try:
            return msgspec.json.decode(published, type=Snapshot)
        except ValueError:  # of another release; `missed` will read it
            return None

    def show(self, state: Snapshot, sockets: Iterable[Socket]) -> None:
        @cache
        def head(language: str) -> bytes:
            with translation.override(language):
                return msgspec.json.encode(client_view.public(state))[:-1] + b","

        for socket in sockets:
            own = msgspec.json.encode(client_view.private(state, socket.user))[1:]
            socket.push((head(socket.language) + own).decode())

    def listeners(self) -> list[Socket]:
        return [socket for socket in self.sockets if self.state and self.state.member_of(socket.user)]
