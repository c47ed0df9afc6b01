"""A task process's thread for long computations, which yield the CPU to the clock and to moves.

The process's own thread keeps its priority, since a transaction that waited for the CPU would hold up every table.
"""

import os
from concurrent.futures import ThreadPoolExecutor

from tables.bots import levels, thinker
from tables.engine.cards import Cards
from tables.engine.view import SeatView
from tables.steps.automatic import THINKER_WAIT_MS

# Linux lowers this thread alone. Other systems lower the whole process.
thread = ThreadPoolExecutor(1, "thinking", initializer=os.nice, initargs=(10,))


def choose_in_time(level: str, view: SeatView, seed: int) -> Cards:
    """Raises TimeoutError once the clock will have moved instead, as while the expert is first compiled."""
    move = thread.submit(thinker.ask, levels.choose, level, view, seed)
    try:
        return move.result(THINKER_WAIT_MS / 1000)
    finally:
        move.cancel()
