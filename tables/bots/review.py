"""Judges positions and moves from what one seat could see. Importing this loads numba, so only tasks should."""

import math
from typing import NamedTuple

import numpy as np

from tables.engine.cards import Cards
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from .compiled.jit import Ints
from .expert import candidates
from .options import swing
from .sampling import Outcomes, Sampler

WALKS = 6  # independent runs of guesses; the guesses of one run are alike, so noise is measured between runs
GUESSES_A_WALK = 50
SCOUTING_GUESSES = 80
CLEARLY_BETTER = 0.05  # the least gain that is worth showing: in the chance of winning, or as a share of a win's points
STANDARD_ERRORS = 3.0
# The share of guessed deals won is too sure and too hopeful. These correct its odds, by a logistic fit to bot play.
ODDS_POWER, ODDS_FACTOR = 0.82, 0.7
# Their mean of points is a little so. It is corrected in proportion to their spread, so a certain result stays.
# For each scoring, by least squares: the shift in standard deviations, and how that changes with the mean.
POINTS_FIT = {"places": (-0.04, -0.03), "cards": (-0.03, -0.10)}


class Outlook(NamedTuple):
    chance: float  # of being first out
    points: float  # that the deal is expected to pay, at a free table


class Weighing(NamedTuple):
    """The outlook after the move that was played, and after another that was clearly better."""

    played: Outlook
    better: tuple[Cards, Outlook] | None = None


def outlook(view: SeatView, seed: int) -> Outlook:
    """In a deal that is not over."""
    return outlook_of(view, guessed_ends(view, seed))


def guessed_ends(view: SeatView, seed: int) -> Outcomes:
    sampler = Sampler(view, seed)
    return sampler.outcomes(_guesses(sampler))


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
        return Weighing(outlook_of(view, after))
    instead = sampler.outcomes(guesses, rival)
    gains = (sampler.worth(instead) - sampler.worth(after)).reshape(WALKS, -1).mean(axis=1)
    was, would_be = outlook_of(view, after), outlook_of(view, instead)
    gain = (
        (would_be.points - was.points) / _swing(view) if view.rules.scoring.by_points else would_be.chance - was.chance
    )
    clear = gains.mean() > STANDARD_ERRORS * gains.std(ddof=1) / WALKS**0.5 and gain >= CLEARLY_BETTER
    return Weighing(was, (rival, would_be) if clear else None)


def terms_of_the_fit(view: SeatView, outcomes: Outcomes) -> tuple[float, float]:
    """What the two numbers in POINTS_FIT multiply."""
    spread = float(outcomes.points.std())
    return spread, spread * float(outcomes.points.mean()) / _swing(view)


def _swing(view: SeatView) -> int:
    return swing(view.rules, len(view.hand_sizes))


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


def outlook_of(view: SeatView, outcomes: Outcomes) -> Outlook:
    share = float(outcomes.wins.mean())
    for_it, against = ODDS_FACTOR * math.pow(share, ODDS_POWER), math.pow(1 - share, ODDS_POWER)
    correction = np.dot(POINTS_FIT.get(view.rules.scoring.name, (0, 0)), terms_of_the_fit(view, outcomes))
    points = np.clip(outcomes.points.mean() + correction, outcomes.points.min(), outcomes.points.max())
    return Outlook(for_it / (for_it + against), float(points))
