"""One topic in one web process: its latest state and its sockets. Each kind of topic has a subclass."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import ClassVar, Generic, Protocol, TypeVar

logger = logging.getLogger(__name__)

FAILED = 4500  # a close code


class Socket(Protocol):
    user: int | None
    language: str

    @property
    def attentive(self) -> bool:
        """Whether someone may be in front of it."""

    @property
    def behind(self) -> bool:
        """Whether its client is reading more slowly than it is sent to."""

    def push(self, text: str, kind: str | None = None) -> None:
        """While it is behind, a message replaces any of its kind that is still unsent."""

    def shut(self, code: int) -> None: ...


class Versioned(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def version(self) -> int: ...


State = TypeVar("State", bound=Versioned)


class Room(ABC, Generic[State]):
    """Whoever commits a state publishes it with `bus.state_message`. `missed` makes up for those that are lost."""

    prefix: ClassVar[str]  # of its topics' names, such as "gathering:"

    def __init__(self, id: str) -> None:
        self.id = id
        self.topic = self.prefix + id
        self.state: State | None = None
        self.sockets: dict[Socket, None] = {}  # an ordered set
        self.arriving = 0  # sockets that are still reading their first state

    @abstractmethod
    def read(self) -> State:
        """From the database, off the event loop. Raises Refusal."""

    @classmethod
    @abstractmethod
    def missed(cls, versions: Mapping[str, int]) -> tuple[Iterable[State], Collection[str]]:
        """For all of a process's rooms, by id: the newer states, and the ids that cannot be shown any more."""

    @abstractmethod
    def decode(self, published: str) -> State | None: ...

    @abstractmethod
    def messages(self, state: State, before: State | None) -> Callable[[Socket], str]:
        """What each socket may see of a state. `before` is the one that they have been sent, if any."""

    def listeners(self) -> list[Socket]:
        """Those that hear notes."""
        return list(self.sockets)

    def tell(self, note: str, not_for: Collection[int] = ()) -> None:
        for socket in self.listeners():
            if socket.user not in not_for:
                socket.push(note)

    @property
    def version(self) -> int:
        return self.state.version if self.state else 0

    def admit(self, socket: Socket, state: State, *, has_version: int | None = None) -> None:
        self.take(state)
        self.sockets[socket] = None
        state = self.state or state
        self._show(state, state if state.version == has_version else None, [socket])

    def take(self, state: State) -> None:
        """Show a committed state, unless a later one came first."""
        if state.version > self.version:
            before, self.state = self.state, state
            self._show(state, before, self.sockets)

    def _show(self, state: State, before: State | None, sockets: Iterable[Socket]) -> None:
        """A failure closes only the sockets that it concerns, and they connect again."""
        message_for = None
        for socket in sockets:
            try:
                message_for = message_for or self.messages(state, before)
                socket.push(message_for(socket), self.topic)
            except Exception:
                logger.exception("A state of %s could not be shown", self.topic)
                socket.shut(FAILED)
