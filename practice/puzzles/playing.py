"""A player's moves in a puzzle, and the rival's answers. Nothing is stored: the same moves get the same replies."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from plumbing.refusal import Refusal
from practice import lines
from tables.engine.cards import Cards
from tables.engine.solver import QUICK_POSITIONS, Ending, Solver, TooDeep

from .catalogue import Puzzle
from .proof import as_deal


class Progress(NamedTuple):
    status: Literal["playing", "solved", "failed"]
    ending: Ending  # as the player sees it while `playing`, and otherwise as the rival does
    reply: Cards | None = None  # to the last move


@contextmanager
def solving(puzzle: Puzzle) -> Iterator[Solver]:
    """No shipped puzzle comes near the limit. An ending from a deal may."""
    try:
        yield Solver(puzzle.rules, puzzle.ending, most_positions=2 * QUICK_POSITIONS)
    except TooDeep:
        raise Refusal("not_eligible", why="too_deep") from None


def follow(puzzle: Puzzle, solver: Solver, moves: Sequence[Cards]) -> Progress:
    """Raises Refusal for a line that could not be played."""
    progress = Progress("playing", puzzle.ending)
    for move in moves:
        if progress.status != "playing":
            raise Refusal("bad_request", why="line_is_over")
        lines.checked(puzzle.rules, as_deal(progress.ending), move)
        after = progress.ending.after(move)
        if not after.rival or solver.wins(after):
            progress = Progress("failed" if after.rival else "solved", after)
        else:
            reply = solver.best(after)
            progress = Progress("playing", after.after(reply), reply)
    return progress
