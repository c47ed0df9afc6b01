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
    __slots__ = ("arriving", "id", "sockets", "state")

    def __init__(self, table_id: str) -> None:
        self.id = table_id
        self.state: TableState | None = None
        self.sockets: list[Socket] = []
        self.arriving = 0  # sockets that are still reading their first state

    @property
    def version(self) -> int:
        return self.state.version if self.state else 0

    def admit(self, socket: Socket, state: TableState) -> None:
        self.take(state)
        self.sockets.append(socket)
        self._show([socket])

    def take(self, state: TableState) -> None:
        """Show a committed state, unless a later one came first."""
        if state.version > self.version:
            self.state = state
            self._show(self.sockets)

    def _show(self, sockets: Iterable[Socket]) -> None:
        state = self.state
        assert state is not None
        # The public part is encoded once, and each socket's own part is spliced onto it.
        head = encode(wire.public(state, timing.now_ms()))[:-1] + b',"you":'
        for socket in sockets:
            socket.push((head + encode(wire.private(state, state.seat_of(socket.user))) + b"}").decode())
