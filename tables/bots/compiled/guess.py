"""Guesses at the hidden hands, each about as often as it would have led to the moves that were seen.

A Metropolis walk: swap a few cards between two rivals, and keep the swap according to how well it explains them.
"""

from typing import TypeAlias

import numpy as np

from .bits import size
from .jit import Floats, Ints, Reals, compiled
from .policy import IMITATION_SHIFT, Mind, baseline_choice, score_moves
from .rulebook import PLAY_SIZE, RANK_SHIFT, TURN, list_moves
from .scoresheet import POSITION_SIZE

# A row of the history is a position without its scores, in which each hand holds only the cards that it has played
# since, then the move.
MOVE = PLAY_SIZE
# A guess is a position, then the style in which each seat is taken to play.
STYLES = POSITION_SIZE

Fits: TypeAlias = Reals  # what `_fit` gives for each seat

BASELINE_PRIOR, IMITATION_PRIOR = 0.2, 0.3
BASELINE_SLIP = 0.005  # the chance of a move that the baseline would not make
NETWORK_SLIP = 0.08  # the share of a rival's moves that a network does not explain
NETWORK_TRUST = 0.6  # rivals are less sure of a move than a network is
STRONGER_SUIT = 0.2  # how likely a play is if weaker suits would have done
WARM_UP_STEPS = 200
STEPS_A_GUESS = 3


@compiled
def fill_guesses(mind: Mind, history: Ints, walker: Ints, me: int, seed: int, guesses: Ints, fits: Fits) -> None:
    """`walker` is the position with the unseen cards shared out at random."""
    np.random.seed(seed)
    scratch = guesses[-1]
    for seat in range(4):
        fits[seat, 0], fits[seat, 1], fits[seat, 2] = _fit(mind, history, walker, seat, scratch)
    for number in range(len(guesses)):
        for _ in range(STEPS_A_GUESS if number else WARM_UP_STEPS):
            _step(mind, history, walker, me, fits, scratch)
        for place in range(POSITION_SIZE):
            guesses[number, place] = walker[place]
        guesses[number, STYLES] = 0
        for seat in range(4):
            draw = np.random.random() * _total(fits, seat)
            if draw < fits[seat, 0] + fits[seat, 1]:
                guesses[number, STYLES] |= 1 << (seat if draw < fits[seat, 0] else seat + IMITATION_SHIFT)


@compiled
def _step(mind: Mind, history: Ints, walker: Ints, me: int, fits: Fits, scratch: Ints) -> None:
    rival = _below(3)
    one, other = (me + 1 + rival) & 3, (me + 1 + (rival + 1) % 3) & 3
    if not (walker[one] and walker[other]):  # one is out, so the third rival takes its part
        one, other = one if walker[one] else other, (me + 1 + (rival + 2) % 3) & 3
        if not (walker[one] and walker[other]):
            return
    swapped = 0
    for _ in range(1 + _below(min(size(walker[one]), size(walker[other]), 4))):
        swapped |= _any_card(walker[one] & ~swapped) | _any_card(walker[other] & ~swapped)
    walker[one] ^= swapped
    walker[other] ^= swapped
    needed = np.random.random() * _total(fits, one) * _total(fits, other)
    first = _fit(mind, history, walker, one, scratch)
    second = _fit(mind, history, walker, other, scratch) if sum(first) > needed else (0.0, 0.0, 0.0)
    if sum(first) * sum(second) > needed:
        fits[one, 0], fits[one, 1], fits[one, 2] = first
        fits[other, 0], fits[other, 1], fits[other, 2] = second
    else:
        walker[one] ^= swapped
        walker[other] ^= swapped


@compiled
def _fit(mind: Mind, history: Ints, walker: Ints, seat: int, then: Ints) -> tuple[float, float, float]:
    """For each style, the chance that a seat with this hand has that style and made its moves."""
    as_baseline, as_imitation, as_policy = BASELINE_PRIOR, IMITATION_PRIOR, 1 - BASELINE_PRIOR - IMITATION_PRIOR
    for row in range(len(history)):
        if history[row, TURN] != seat:
            continue
        for place in range(PLAY_SIZE):
            then[place] = history[row, place] | (walker[place] if place < 4 else 0)
        count = list_moves(mind.rules, then, mind.plays)
        if count == 1:
            continue
        made = history[row, MOVE]
        as_policy *= _chance_of_move(mind, mind.weights, then, count, made)
        as_imitation *= _chance_of_move(mind, mind.imitation, then, count, made)
        if mind.plays[baseline_choice(then, mind.plays, count)] != made:
            as_baseline *= BASELINE_SLIP
    return as_baseline, as_imitation, as_policy


@compiled
def _chance_of_move(mind: Mind, weights: Floats, position: Ints, count: int, made: int) -> float:
    best = mind.scores[score_moves(mind, weights, position, count)]
    total = matching = 0.0
    for index in range(count):
        play = mind.plays[index]
        odds = np.exp(np.float32(NETWORK_TRUST) * max(mind.scores[index] - best, np.float32(-30)))
        total += odds
        if play == made:
            matching = odds
        elif play and made and not matching and play >> RANK_SHIFT == made >> RANK_SHIFT:  # the same shape and rank
            matching = odds * STRONGER_SUIT
    return (1 - NETWORK_SLIP) * matching / total + NETWORK_SLIP / count


@compiled
def _total(fits: Fits, seat: int) -> float:
    return float(fits[seat, 0] + fits[seat, 1] + fits[seat, 2])


@compiled
def _below(limit: int) -> int:
    return int(np.random.random() * limit)


@compiled
def _any_card(cards: int) -> int:
    for _ in range(_below(size(cards))):
        cards &= cards - 1
    return cards & -cards
