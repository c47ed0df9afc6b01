"""The bots by name. Web processes import this module, so numba and numpy load only when the expert must think."""

from tables.engine.cards import Cards
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from . import baseline, normal
from .options import distinct_plays, finishing_play

BASELINE, DEFAULT, STRONGEST = LEVELS = ("easy", "normal", "expert")


def at_stake(stake: int, wanted: str = DEFAULT) -> str:
    """The house backs the bots at a paid table, so there they are the strongest."""
    return STRONGEST if stake else wanted


def is_slow(level: str, view: SeatView) -> bool:
    """Whether `choose` would search: only the expert does, and only with a real choice to make."""
    may_pass = view.top is not None
    return level == STRONGEST and len(view.legal) + may_pass > 1 and not finishing_play(view)


def choose_quickly(level: str, view: SeatView) -> Cards:
    """A move without search, for which `normal` stands in for the expert."""
    return baseline.choose(view) if level == BASELINE else normal.choose(view)


def choose(level: str, view: SeatView, seed: int) -> Cards:
    """The move of the seat on turn. The same view and seed give the same move."""
    if not is_slow(level, view):
        return choose_quickly(level, view)
    from . import expert

    return expert.choose(view, seed)


def cut_in(level: str, view: SeatView) -> Cards:
    """The chop that a seat makes out of turn, or PASS. It sheds eight cards and all but takes the lead."""
    if level == BASELINE or not view.legal:
        return PASS
    return min(distinct_plays(view), key=view.rules.strength).cards


def warm_up() -> None:
    """Compile the expert, or load it from the disk cache. Two processes may do so at once."""
    from . import expert

    expert.warm_up()
