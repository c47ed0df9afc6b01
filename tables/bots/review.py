"""Judges positions and moves from what one seat could see. Importing this loads numba, so only tasks should."""

import math
from typing import NamedTuple

import numpy as np

from tables.engine.cards import Cards
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from .compiled.jit import Ints
from .expert import candidates
from .imagination import Imagination

WALKS = 6  # independent runs of guesses; the guesses of one run are alike, so noise is measured between runs
GUESSES_A_WALK = 50
SCOUTING_GUESSES = 80
CLEARLY_BETTER = 0.05  # the least gain in the chance of winning that is worth showing
STANDARD_ERRORS = 3.0
# The share of guessed deals won is too sure and too hopeful. These correct its odds, by a logistic fit to bot play.
ODDS_POWER, ODDS_FACTOR = 0.82, 0.7


class Better(NamedTuple):
    cards: Cards  # PASS if passing was better
    chance: float


class Verdict(NamedTuple):
    chance: float  # of winning the deal after the move that was played
    better: Better | None = None


def chance(view: SeatView, seed: int) -> float:
    """The seat's chance of winning if it plays on as it has, on turn or not. After an instant win it is always 0."""
    if view.turn is None:
        return float(not view.hand)
    imagination = Imagination(view, seed)
    return _estimate(imagination.wins(_guesses(imagination)))


def review_move(view: SeatView, played: Cards, seed: int) -> Verdict:
    """`view` is from just before the move. Raises ValueError for a move that it does not allow."""
    may_pass = view.turn == view.seat and view.top is not None
    if played not in [combo.cards for combo in view.legal] + [PASS] * may_pass:
        raise ValueError("not a legal move in this view")
    if played == view.hand:
        return Verdict(1.0)
    imagination = Imagination(view, seed)
    guesses = _guesses(imagination)
    wins = imagination.wins(guesses, played)
    rival = _best_other_move(imagination, played) if view.turn == view.seat else None
    if rival is not None and _clearly_more(rival_wins := imagination.wins(guesses, rival), wins):
        return Verdict(_estimate(wins), Better(rival, 1.0 if rival == view.hand else _estimate(rival_wins)))
    return Verdict(_estimate(wins))


def _guesses(imagination: Imagination) -> Ints:
    return np.concatenate([imagination.guess(GUESSES_A_WALK, true_to_form=True) for _ in range(WALKS)])


def _best_other_move(imagination: Imagination, played: Cards) -> Cards | None:
    """Chosen on guesses of its own, so that the luck that picked it cannot also vouch for it."""
    instincts = imagination.instincts()
    moves = [move for move in candidates(instincts) if move != played]
    if len(moves) <= 1:
        return moves[0] if moves else None
    guesses = imagination.guess(SCOUTING_GUESSES, true_to_form=True)
    return max(moves, key=lambda move: int(imagination.wins(guesses, move).sum()))


def _clearly_more(wins: Ints, than: Ints) -> bool:
    gains = (wins - than).reshape(WALKS, -1).mean(axis=1)
    noise = gains.std(ddof=1) / WALKS**0.5
    return bool(gains.mean() > STANDARD_ERRORS * noise) and _estimate(wins) - _estimate(than) >= CLEARLY_BETTER


def _estimate(wins: Ints) -> float:
    share = float(wins.mean())
    for_it, against = ODDS_FACTOR * math.pow(share, ODDS_POWER), math.pow(1 - share, ODDS_POWER)
    return for_it / (for_it + against)
