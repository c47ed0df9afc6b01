"""The bots by name."""

from tables.engine.cards import Cards
from tables.engine.view import SeatView

from . import baseline

BASELINE = DEFAULT = STRONGEST = "easy"
LEVELS = (BASELINE,)


def at_stake(stake: int, wanted: str = DEFAULT) -> str:
    """The house backs the bots at a paid table, so there they are the strongest."""
    return STRONGEST if stake else wanted


def is_slow(level: str, view: SeatView) -> bool:
    return False


def choose_quickly(level: str, view: SeatView) -> Cards:
    return baseline.choose(view)


def choose(level: str, view: SeatView, seed: int) -> Cards:
    return choose_quickly(level, view)
