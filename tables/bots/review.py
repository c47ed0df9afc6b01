"""Judges positions and moves from what one seat could see. Importing this loads numba, so only tasks should."""

import math
from typing import NamedTuple

import numpy as np

from tables.engine.cards import Cards
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from .compiled.jit import Ints
from .expert import candidates
from .sampling import Outcomes, Sampler

WALKS = 6  # independent runs of guesses; the guesses of one run are alike, so noise is measured between runs
GUESSES_A_WALK = 50
SCOUTING_GUESSES = 80
CLEARLY_BETTER = 0.05  # the least gain that is worth showing: in the chance of winning, or as a share of a win's points
STANDARD_ERRORS = 3.0
# The share of guessed deals won is too sure and too hopeful. These correct its odds, by a logistic fit to bot play.
ODDS_POWER, ODDS_FACTOR = 0.82, 0.7


class Outlook(NamedTuple):
    chance: float  # of being first out
    points: float  # that the deal is expected to pay, at a free table


class Weighing(NamedTuple):
    """The outlook after the move that was played, and after another that was clearly better."""

    played: Outlook
    better: tuple[Cards, Outlook] | None = None


def outlook(view: SeatView, seed: int) -> Outlook:
    """In a deal that is not over."""
    sampler = Sampler(view, seed)
    return _outlook(sampler.outcomes(_guesses(sampler)))


def weigh_move(view: SeatView, played: Cards, seed: int) -> Weighing:
    """By points, where the game has them. `view` is from just before the move. Raises ValueError if it is illegal."""
    may_pass = view.turn == view.seat and view.top is not None
    if played not in [combo.cards for combo in view.legal] + [PASS] * may_pass:
        raise ValueError("not a legal move in this view")
    sampler = Sampler(view, seed)
    guesses = _guesses(sampler)
    after = sampler.outcomes(guesses, played)
    rival = _best_other_move(sampler, played) if view.turn == view.seat and played != view.hand else None
    if rival is None:
        return Weighing(_outlook(after))
    instead = sampler.outcomes(guesses, rival)
    gains = (sampler.worth(instead) - sampler.worth(after)).reshape(WALKS, -1).mean(axis=1)
    gain = gains.mean() if view.rules.scoring.by_points else _outlook(instead).chance - _outlook(after).chance
    clear = gains.mean() > STANDARD_ERRORS * gains.std(ddof=1) / WALKS**0.5 and gain >= CLEARLY_BETTER
    return Weighing(_outlook(after), (rival, _outlook(instead)) if clear else None)


def _guesses(sampler: Sampler) -> Ints:
    return np.concatenate([sampler.guess(GUESSES_A_WALK, true_to_form=True) for _ in range(WALKS)])


def _best_other_move(sampler: Sampler, played: Cards) -> Cards | None:
    """Chosen on guesses of its own, so that the luck that picked it cannot also vouch for it."""
    instincts = sampler.instincts()
    moves = [move for move in candidates(instincts) if move != played]
    if len(moves) <= 1:
        return moves[0] if moves else None
    guesses = sampler.guess(SCOUTING_GUESSES, true_to_form=True)
    return max(moves, key=lambda move: sampler.worth(sampler.outcomes(guesses, move)).sum())


def _outlook(outcomes: Outcomes) -> Outlook:
    share = float(outcomes.wins.mean())
    for_it, against = ODDS_FACTOR * math.pow(share, ODDS_POWER), math.pow(1 - share, ODDS_POWER)
    return Outlook(for_it / (for_it + against), float(outcomes.points.mean()))
