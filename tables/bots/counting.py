"""Endings in which a seat can count its one rival's hand, and so be sure."""

from tables.engine.cards import SEATS, Cards
from tables.engine.deal import Deal
from tables.engine.rules import RuleSet
from tables.engine.solver import Ending, Solver, TooDeep, ending_of

MOST_POSITIONS = 150_000  # about half a second; past that, nothing is claimed


def counted(rules: RuleSet, deal: Deal) -> Ending | None:
    """Every card that the seat on turn has not seen is in one hand: all were dealt, and the other two seats are out."""
    return ending_of(rules, deal) if len(deal.hands) == SEATS and len(deal.out) == SEATS - 2 else None


def keeps_a_forced_win(rules: RuleSet, deal: Deal, move: Cards) -> bool:
    if (ending := counted(rules, deal)) is None:
        return False
    try:
        return not Solver(rules, ending, most_positions=MOST_POSITIONS).wins(ending.after(move))
    except TooDeep:
        return False


def missed_win(rules: RuleSet, deal: Deal, move: Cards) -> list[Cards] | None:
    """The best line of both seats, if the seat on turn had a forced win and this move threw it away."""
    if (ending := counted(rules, deal)) is None:
        return None
    solver = Solver(rules, ending, most_positions=MOST_POSITIONS)
    try:
        return list(solver.line(ending)) if solver.wins(ending) and solver.wins(ending.after(move)) else None
    except TooDeep:
        return None
