"""A table as a topic."""

from collections.abc import Callable, Mapping

from django.db import connection
from msgspec.json import encode

from plumbing.db.sql import given
from plumbing.realtime.room import Room, Socket
from plumbing.refusal import Refusal
from tables import timing
from tables.models import SET_ASIDE
from tables.state import TableState
from tables.steps import pausing
from tables.storage import store
from tables.web import serializers

_NEWER = f"""
    SELECT stored.id, stored.status, stored.state FROM {{}} JOIN tables_table AS stored
        ON stored.id = given.id AND (stored.version > given.version OR stored.status = '{SET_ASIDE}')
"""


class TableRoom(Room[TableState]):
    prefix = ""  # a table's id has no colon, and every other kind's prefix does
    watchers = 0  # in every web process, as last shown
    _steady: TableState | None = None

    def read(self) -> TableState:
        return store.read(self.id)

    @classmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[list[TableState], list[str]]:
        table, rows = given(versions.items(), id="text", version="integer")
        with connection.cursor() as cursor:
            cursor.execute(_NEWER.format(table), [rows])
            found = cursor.fetchall()
        states = store.readable(stored for _, status, stored in found if status != SET_ASIDE)
        return list(states), [table_id for table_id, status, _ in found if status == SET_ASIDE]

    def decode(self, published: str) -> TableState | None:
        return next(store.readable([published]), None)

    def messages(self, state: TableState, before: TableState | None) -> Callable[[Socket], str]:
        # The public part is encoded once, and each socket's own part is spliced onto it.
        if (steady := serializers.without_the_deal(state)) != self._steady:
            self._steady, self._sitters = steady, serializers.sitters(steady)
            self._lasting = encode(serializers.lasting(steady))[:-1] + b","
        head = self._lasting + encode(serializers.fleeting(state, self._sitters, timing.now_ms()))[1:-1] + b',"you":'
        return lambda socket: (head + encode(serializers.private(state, state.seat_of(socket.user))) + b"}").decode()

    def listeners(self) -> list[Socket]:
        return self.seated()

    def admit(self, socket: Socket, state: TableState, *, has_version: int | None = None) -> None:
        if state.source and state.seat_of(socket.user) is None:
            raise Refusal("not_found", why="sealed")
        super().admit(socket, state)
        if self.watchers:
            socket.push(self._watchers_message())

    def seated(self) -> list[Socket]:
        users = {player.user for player in self.state.seats if player and not player.left} if self.state else ()
        return [socket for socket in self.sockets if socket.user and socket.user in users]

    def to_be_stamped(self, now: int) -> list[int]:
        """The users whose connection the clock may soon ask about."""
        state = self.state
        if state is None:
            return []
        near_timeout = state.turn and not state.pause and state.turn.deadline - now < pausing.HEARD_WITHIN_MS
        wished = near_timeout and any(player.pauses_if_silent for _, player in state.people)
        if state.status != "waiting" and not wished and not (state.pause and not state.pause.automatic):
            return []
        # A hidden page keeps a waiting seat, as its player may be sending the link.
        return [each.user for each in self.seated() if each.user and (each.attentive or state.status == "waiting")]

    def show_watchers(self, count: int) -> None:
        if count != self.watchers:
            self.watchers = count
            for socket in self.sockets:
                socket.push(self._watchers_message(), "watchers")

    def _watchers_message(self) -> str:
        return encode({"type": "watchers", "count": self.watchers}).decode()
