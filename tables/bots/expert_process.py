"""The one process of a machine that loads the expert, as numba would cost each task process 80 MB.

The expert's compiled code releases the interpreter, so one process can think on several cores.
"""

import mmap
import os
import pickle
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from multiprocessing import get_context
from multiprocessing.connection import Connection, Pipe
from traceback import format_tb
from typing import Any, Literal, NoReturn, TypeVar

from . import levels

Value = TypeVar("Value")

LONGEST_THOUGHT_SECONDS = LONGEST_START_SECONDS = 300  # a first start compiles the expert
BEAT_SECONDS = 0.25
SILENT_SECONDS, HUNG_SECONDS = 3, 6
OPENED_AT, BEAT_AT = range(2)  # in `_clock`

# A caller sends one end of a new pipe through this, so there is no address for anyone else to find.
_channel: tuple[socket.socket, socket.socket] | None = None


_clock = memoryview(b"").cast("d")  # readings of the monotonic clock, in memory that forks share


class Gone(Exception):
    """The process is not there, or did not answer in time."""


def open_channel() -> None:
    """Create the socket pair, before forking. Without it, `ask` runs its function in the calling process."""
    global _channel, _clock
    _channel = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    _channel[0].setblocking(False)
    _channel[1].settimeout(BEAT_SECONDS)
    _clock = memoryview(mmap.mmap(-1, 16)).cast("d")
    _clock[OPENED_AT] = time.monotonic()


def status() -> Literal["ready", "starting", "down"]:
    now = time.monotonic()
    if _channel is None or (_clock[BEAT_AT] and now - _clock[BEAT_AT] < SILENT_SECONDS):
        return "ready"
    return "starting" if not _clock[BEAT_AT] and now - _clock[OPENED_AT] < LONGEST_START_SECONDS else "down"


def has_hung(started_at: float) -> bool:
    if _clock[BEAT_AT] < started_at:
        return time.monotonic() - started_at > LONGEST_START_SECONDS
    return time.monotonic() - _clock[BEAT_AT] > HUNG_SECONDS


def ask(function: Callable[..., Value], *arguments: Any, seconds: float = float("inf")) -> Value:
    """Call a pure function there. It waits only while the process shows signs of life."""
    if _channel is None:
        return function(*arguments)
    if status() != "ready":
        raise Gone
    ours, theirs = Pipe()
    give_up_at = time.monotonic() + seconds
    with ours:
        try:
            with theirs:
                socket.send_fds(_channel[0], [b"?"], [theirs.fileno()])
            ours.send((function, arguments))
            while not ours.poll(BEAT_SECONDS):
                if status() != "ready" or time.monotonic() > give_up_at:
                    raise Gone
            answer: Value | Exception = ours.recv()
        except (EOFError, OSError):
            raise Gone from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def serve() -> NoReturn:
    assert _channel is not None
    from . import expert

    expert.tabulate_rules()  # once, for both processes
    # Compiling leaves much memory behind, so another process fills numba's cache.
    compiler = get_context("fork").Process(target=levels.warm_up)
    compiler.start()
    compiler.join()
    levels.warm_up()
    while True:
        _clock[BEAT_AT] = time.monotonic()
        with suppress(TimeoutError):
            _, [pipe], *_ = socket.recv_fds(_channel[1], 1, 1)
            os.set_blocking(pipe, True)
            threading.Thread(target=_answer, args=[Connection(pipe)], daemon=True).start()


def _answer(caller: "Connection[Any, Any]") -> None:
    with caller, suppress(EOFError, OSError):
        caller.send(_thought(caller.recv_bytes()).result())


@lru_cache(maxsize=128)
def _thought(question: bytes) -> "Future[object]":
    """Cached, so that a request which is sent again waits for the computation that is already running."""
    return ThreadPoolExecutor(1).submit(_think, *pickle.loads(question))


def _think(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    # Thoughts yield the CPU to play, and the signs of life do not. Only Linux lowers one thread alone.
    os.nice(max(0, 10 - os.nice(0)))
    # A thread cannot be stopped, so a thought that never ends costs the process, which is started again.
    watchdog = threading.Timer(LONGEST_THOUGHT_SECONDS, os._exit, [1])
    watchdog.start()
    try:
        return function(*arguments)
    except Exception as error:
        error.add_note("".join(format_tb(error.__traceback__)))
        return error
    finally:
        watchdog.cancel()
