"""What makes an ending a puzzle, and how deep it is."""

import math
from collections.abc import Iterator

from tables.bots import baseline
from tables.engine.cards import Cards, rank_counts
from tables.engine.deal import Deal, Move
from tables.engine.rules import RuleSet
from tables.engine.solver import Ending, Solver
from tables.engine.view import seat_view


def ranks_of(move: Cards) -> tuple[int, ...]:
    return tuple(rank_counts(move))


def as_deal(ending: Ending) -> Deal:
    """With the player in seat 0."""
    top = Move(1, ending.top) if ending.top else None
    return Deal((ending.hand, ending.rival), 0, moves=(top,) if top else (), top=top)


def baselines_move(rules: RuleSet, ending: Ending) -> Cards:
    return baseline.choose(seat_view(rules, as_deal(ending), 0))


def is_a_puzzle(rules: RuleSet, solver: Solver, ending: Ending) -> bool:
    """It is won, by first moves that all have the same ranks, and the baseline's is not one of them."""
    winning = solver.winning_moves(ending)
    return len(set(map(ranks_of, winning))) == 1 and baselines_move(rules, ending) not in winning


def own_turns(solver: Solver, ending: Ending) -> Iterator[tuple[Ending, Cards]]:
    """Each position that the player meets on the best line, with their move in it."""
    for number, move in enumerate(solver.line(ending)):
        if number % 2 == 0:
            yield ending, move
        ending = ending.after(move)


def depth(solver: Solver, ending: Ending) -> float:
    """In bits: someone who guesses every move of the best line keeps the win once in 2 ** depth tries."""
    odds = (len(solver.moves(at)) / len(solver.winning_moves(at)) for at, _ in own_turns(solver, ending))
    return round(math.log2(math.prod(odds)), 1)
