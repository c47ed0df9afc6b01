"""The one process of a machine that loads the expert, as numba would cost each task process 80 MB.

The expert's compiled code releases the interpreter, so one process can think on several cores.
"""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, Pipe
from traceback import format_tb
from typing import Any, NoReturn, TypeVar

from . import levels

Value = TypeVar("Value")

LONGEST_THOUGHT_SECONDS = 300

# A caller sends one end of a new pipe through this, so there is no address for anyone else to find.
_door: tuple[socket.socket, socket.socket] | None = None


class Gone(Exception):
    """The thinker died before it answered."""


def open_door() -> None:
    """Before the thinker and its callers are forked. A process that has no door thinks for itself."""
    global _door
    _door = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)


def ask(function: Callable[..., Value], *arguments: Any) -> Value:
    """Call a pure function there. It waits while the expert is compiled, or the thinker started again."""
    if _door is None:
        return function(*arguments)
    ours, theirs = Pipe()
    with ours:
        with theirs:
            socket.send_fds(_door[0], [b"?"], [theirs.fileno()])
        try:
            ours.send((function, arguments))
            answer: Value | Exception = ours.recv()
        except (EOFError, OSError):
            raise Gone from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def serve() -> NoReturn:
    assert _door is not None
    os.nice(10)
    from . import expert  # noqa: F401

    # Compiling leaves much memory behind, so another process fills numba's cache.
    compiler = get_context("fork").Process(target=levels.warm_up)
    compiler.start()
    compiler.join()
    levels.warm_up()
    while True:
        _, [pipe], *_ = socket.recv_fds(_door[1], 1, 1)
        threading.Thread(target=_answer, args=[Connection(pipe)], daemon=True).start()


def _answer(caller: "Connection[Any, Any]") -> None:
    with caller, suppress(EOFError, OSError):
        function, arguments = caller.recv()
        # A thread cannot be stopped, so a thought that never ends costs the process, which is started again.
        watchdog = threading.Timer(LONGEST_THOUGHT_SECONDS, os._exit, [1])
        watchdog.start()
        try:
            answer = function(*arguments)
        except Exception as error:
            error.add_note("".join(format_tb(error.__traceback__)))
            answer = error
        watchdog.cancel()
        caller.send(answer)
