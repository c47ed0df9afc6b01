"""One table in one web process: its cached state and its sockets."""

from collections.abc import Iterable
from typing import Protocol

from msgspec.json import encode

from accounts.signins import SignIn
from tables import timing, wire
from tables.state import TableState


class Socket(Protocol):
    sign_in: SignIn | None
    user: int | None

    def push(self, text: str) -> None: ...

    def shut(self, code: int) -> None: ...


class Room:
    __slots__ = ("arriving", "id", "sockets", "state", "watchers")

    def __init__(self, table_id: str) -> None:
        self.id = table_id
        self.state: TableState | None = None
        self.sockets: list[Socket] = []
        self.arriving = 0  # sockets that are still reading their first state
        self.watchers = 0  # in every web process, as last shown

    @property
    def version(self) -> int:
        return self.state.version if self.state else 0

    def admit(self, socket: Socket, state: TableState) -> None:
        self.take(state)
        self.sockets.append(socket)
        self._show([socket])
        if self.watchers:
            socket.push(self._watchers_message())

    def take(self, state: TableState) -> None:
        """Show a committed state, unless a later one came first."""
        if state.version > self.version:
            self.state = state
            self._show(self.sockets)

    def watchers_here(self) -> int:
        state = self.state
        return sum(state.seat_of(socket.user) is None for socket in self.sockets) if state else 0

    def show_watchers(self, count: int) -> None:
        if count != self.watchers:
            self.watchers = count
            for socket in self.sockets:
                socket.push(self._watchers_message())

    def tell_the_seated(self, text: str) -> None:
        for socket in self.sockets:
            if self.state and self.state.seat_of(socket.user) is not None:
                socket.push(text)

    def _watchers_message(self) -> str:
        return encode({"type": "watchers", "count": self.watchers}).decode()

    def _show(self, sockets: Iterable[Socket]) -> None:
        state = self.state
        assert state is not None
        # The public part is encoded once, and each socket's own part is spliced onto it.
        head = encode(wire.public(state, timing.now_ms()))[:-1] + b',"you":'
        for socket in sockets:
            socket.push((head + encode(wire.private(state, state.seat_of(socket.user))) + b"}").decode())
