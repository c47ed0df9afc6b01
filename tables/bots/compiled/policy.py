"""The three styles of play that the expert imagines: the baseline's, and those of two small networks."""

from typing import NamedTuple

import numpy as np

from . import features, suit_features
from .bits import lowest, size
from .features import rivals_of, situation_features
from .jit import Floats, Ints, compiled, inlined
from .rulebook import CARDS, EVERYONE, MOST_PLAYS, RESTING, TOP, TURN, Rulebook, find_cut_in, list_moves
from .scoresheet import make_move

UNITS = 32  # in the network's one hidden layer
OUTPUT_ROW = -1  # the weights have a row for each feature, then this one
WINNING_SCORE = 1000.0
# Styles are one integer: a seat's bit marks a baseline, that bit shifted by this the imitation, and neither the policy.
IMITATION_SHIFT = 4


class Mind(NamedTuple):
    """A rule set, its weights, and room to work in, which two threads must not share."""

    rules: Rulebook
    tariff: Ints
    weights: Floats  # the policy, trained by self-play
    imitation: Floats  # of a player who follows the five tips
    plays: Ints
    scores: Floats
    situation: Floats


def new_mind(rules: Rulebook, tariff: Ints, weights: Floats, imitation: Floats) -> Mind:
    plays, scores = np.zeros(MOST_PLAYS, np.int64), np.zeros(MOST_PLAYS, np.float32)
    return Mind(
        rules,
        tariff,
        weights,
        imitation,
        plays,
        scores,
        np.zeros(UNITS, np.float32),
    )


def feature_count(rules: Rulebook) -> int:
    return suit_features.ROWS if rules.by_suit else features.ROWS


@inlined
def play_features(rules: Rulebook, hand: int, play: int, unseen: int, shortest: int) -> tuple[int, ...]:
    if rules.by_suit:
        return suit_features.play_features(rules, hand, play, unseen, shortest)
    return features.play_features(rules, hand, play, unseen, shortest)


@inlined
def score_moves(mind: Mind, weights: Floats, position: Ints, count: int) -> int:
    """Fill `mind.scores` with a network's logits for the first `count` of `mind.plays`. Gives the best's index."""
    rules, _, _, _, plays, scores, situation = mind
    hand = position[position[TURN]]
    unseen, shortest = rivals_of(position)
    _add_up(weights, situation_features(rules, position, unseen, shortest), situation)
    best = 0
    for index in range(count):
        if plays[index] & CARDS == hand:
            scores[index] = WINNING_SCORE
        else:
            scores[index] = _output(weights, situation, play_features(rules, hand, plays[index], unseen, shortest))
        if scores[index] > scores[best]:
            best = index
    return best


# The next two spell out their sums, because only then does LLVM keep them in vector registers.
@inlined
def _add_up(weights: Floats, rows: tuple[int, ...], totals: Floats) -> None:
    a, b, c, d, e, f, g, h, i = rows
    w = weights
    for u in range(len(totals)):
        totals[u] = w[a, u] + w[b, u] + w[c, u] + w[d, u] + w[e, u] + w[f, u] + w[g, u] + w[h, u] + w[i, u]


@inlined
def _output(weights: Floats, situation: Floats, rows: tuple[int, ...]) -> np.float32:
    a, b, c, d, e, f, g, h, i, j, k, m, n = rows
    w = weights
    score = np.float32(0)
    for u in range(UNITS):
        total = situation[u] + w[a, u] + w[b, u] + w[c, u] + w[d, u] + w[e, u] + w[f, u]
        total += w[g, u] + w[h, u] + w[i, u] + w[j, u] + w[k, u] + w[m, u] + w[n, u]
        score += w[OUTPUT_ROW, u] * max(total, np.float32(0))
    return score


@compiled
def baseline_choice(position: Ints, plays: Ints, count: int) -> int:
    """The index of the baseline's move among those of `list_moves`."""
    if position[TOP]:
        return 0
    lowest_rank = 15 << (lowest(plays[0]) & ~3)
    best = 0
    for index in range(count):
        if plays[index] & lowest_rank and size(plays[index] & CARDS) > size(plays[best] & CARDS):
            best = index
    return best


@compiled
def play_out(mind: Mind, position: Ints, styles: int) -> None:
    rules, plays = mind.rules, mind.plays
    while position[RESTING] != EVERYONE:
        turn = position[TURN]
        play = find_cut_in(rules, position, plays)
        if not play or styles >> position[TURN] & 1:
            position[TURN] = turn
            count = list_moves(rules, position, plays)
            if count == 1:
                play = plays[0]
            elif styles >> turn & 1:
                play = plays[baseline_choice(position, plays, count)]
            else:
                weights = mind.imitation if styles >> IMITATION_SHIFT + turn & 1 else mind.weights
                play = plays[score_moves(mind, weights, position, count)]
        make_move(rules, mind.tariff, position, play)
