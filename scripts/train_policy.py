"""Train the expert's policy by self-play, and write its weights into the package.

    python scripts/train_policy.py standard

At each choice in a deal every move is played out to the end on the same cards, and the policy is pushed towards the
moves that did best. Comparing moves within one deal takes the luck of the cards out of the gradient. A game that goes
by points starts from its rule set's weights, and is played at every size.
"""

import argparse
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numba import njit
from tqdm import trange

from tables.bots.compiled.encoding import encode_cards, encode_rules, encode_tariff
from tables.bots.compiled.features import rivals_of, situation_features
from tables.bots.compiled.jit import Floats, Ints
from tables.bots.compiled.networks import policy_file
from tables.bots.compiled.policy import (
    OUTPUT_ROW,
    UNITS,
    WINNING_SCORE,
    Mind,
    baseline_choice,
    feature_count,
    new_mind,
    play_features,
    play_out,
    score_moves,
)
from tables.bots.compiled.rulebook import EVERYONE, OPENER, RESTING, TURN, list_moves
from tables.bots.compiled.scoresheet import POSITION_SIZE, SEATS, make_move, points_of
from tables.bots.options import swing
from tables.engine.cards import HAND_SIZE, NAMES, THREE_OF_SPADES
from tables.engine.games import GAMES, game_of
from tables.engine.rules import RuleSet
from tables.engine.scoring_systems import WINNER

DEALS_A_STEP = 48
LEARNING_RATE = 0.01
BASELINE_SHARE = 0.2  # of the seats, so that the policy also meets players unlike itself
TEMPERATURE = 0.025  # the share of a win that one logit stands for
EXPLORATION = 0.05  # the share of moves made at random
SIZES_BY_POINTS = (4, 4, 3, 4, 4, 2)  # in turn, a step each
LEAST_WEIGHT = 0.02  # a move that the policy has given up on can still win it back


class Adam:
    """Moves weights in place, at a learning rate that falls to nothing over `steps`."""

    def __init__(self, weights: Floats, steps: int) -> None:
        self.weights, self.steps, self.step = weights, steps, 0
        self.momentum, self.variance = np.zeros_like(weights), np.zeros_like(weights)

    def climb(self, gradient: Floats) -> None:
        self.step += 1
        # 1e-12 keeps the rows that are never used out of the slow, subnormal floats.
        self.momentum += 0.1 * (gradient + 1e-12 - self.momentum)
        self.variance += 0.002 * (gradient**2 + 1e-12 - self.variance)
        rate = LEARNING_RATE * (1 - self.step / self.steps)
        self.weights += rate * self.momentum / (np.sqrt(self.variance / (1 - 0.998**self.step)) + 0.01)


@njit(fastmath=True)
def add_gradient(mind: Mind, position: Ints, play: int, push: float, gradient: Floats) -> None:
    """Add `push` times the gradient of one move's score."""
    unseen, shortest = rivals_of(position)
    rows = situation_features(mind.rules, position, unseen, shortest)
    rows_of_play = play_features(mind.rules, position[position[TURN]], play, unseen, shortest)
    hidden = np.zeros(UNITS, np.float32)
    for row in rows + rows_of_play:
        for unit in range(UNITS):
            hidden[unit] += mind.weights[row, unit]
    for unit in range(UNITS):
        gradient[OUTPUT_ROW, unit] += push * max(hidden[unit], 0)
        hidden[unit] = push * mind.weights[OUTPUT_ROW, unit] if hidden[unit] > 0 else 0
    for row in rows + rows_of_play:
        for unit in range(UNITS):
            gradient[row, unit] += hidden[unit]


@njit(fastmath=True)
def learn_from_choice(mind: Mind, position: Ints, count: int, baselines: int, a_win: int, gradient: Floats) -> int:
    """Add the gradient of one choice, and give the move with which the deal goes on."""
    best = score_moves(mind, mind.weights, position, count)
    plays, logits = mind.plays[:count].copy(), mind.scores[:count] - mind.scores[best]
    if mind.scores[best] == WINNING_SCORE:
        return plays[best]
    chances = np.exp(logits)
    chances /= chances.sum()
    attention, values = np.zeros(count), np.zeros(count)
    for index in range(count):
        # Unlikely moves are tried only now and then, and count for more when they are.
        share = min(1.0, 4 * (chances[index] + LEAST_WEIGHT))
        if np.random.random() < share:
            after = position.copy()
            make_move(mind.rules, mind.tariff, after, plays[index])
            play_out(mind, after, baselines)
            attention[index] = (chances[index] + LEAST_WEIGHT) / share
            values[index] = (
                points_of(mind.rules, mind.tariff, after, position[TURN]) / a_win - TEMPERATURE * logits[index]
            )
    mean = (attention * values).sum() / max(attention.sum(), 1e-9)
    for index in range(count):
        if attention[index]:
            add_gradient(mind, position, plays[index], attention[index] * (values[index] - mean), gradient)
    if np.random.random() < EXPLORATION:
        return plays[np.random.randint(count)]
    return plays[min(count - 1, (np.cumsum(chances) < np.random.random()).sum())]


@njit
def learn_from_deals(
    mind: Mind, hands: Ints, opener: int, free_leads: bool, a_win: int, seed: int, gradient: Floats
) -> None:
    np.random.seed(seed)
    for number in range(len(hands)):
        position = np.zeros(POSITION_SIZE, np.int64)
        position[RESTING] = absent = EVERYONE >> mind.tariff[SEATS] << mind.tariff[SEATS]
        position[OPENER] = 0 if absent or (free_leads and number % 2) else opener
        baselines = 0
        for seat in range(4):
            position[seat] = hands[number, seat]
            if position[seat] & position[OPENER]:
                position[TURN] = seat
            baselines |= (np.random.random() < BASELINE_SHARE) << seat
        while position[RESTING] != EVERYONE:
            count = list_moves(mind.rules, position, mind.plays)
            if count == 1 or baselines >> position[TURN] & 1:
                play = mind.plays[baseline_choice(position, mind.plays, count)]
            else:
                play = learn_from_choice(mind, position, count, baselines, a_win, gradient)
            make_move(mind.rules, mind.tariff, position, play)


def sizes_of(rules: RuleSet) -> Iterator[int]:
    return cycle(SIZES_BY_POINTS if rules.scoring.by_points else [4])


def train(rules: RuleSet, *, steps: int, seed: int) -> Floats:
    rng, book = np.random.default_rng(seed), encode_rules(rules)
    weights = rng.normal(0, 0.05, (feature_count(book) + 1, UNITS)).astype(np.float32)
    weights[OUTPUT_ROW] = rng.normal(0, 0.3, UNITS)
    if rules.scoring.by_points:
        weights = np.load(policy_file(game_of(rules.name, WINNER.name).name))
    sizes, opener = sizes_of(rules), encode_cards(rules, THREE_OF_SPADES)
    decks = np.tile(1 << np.arange(len(NAMES), dtype=np.int64), (DEALS_A_STEP, 1))
    adam = Adam(weights, steps)
    for _ in trange(steps, unit="step", mininterval=2):
        hands = rng.permuted(decks, axis=1).reshape(-1, 4, HAND_SIZE).sum(axis=2)
        gradient = np.zeros_like(weights)
        size = next(sizes)
        mind = new_mind(book, encode_tariff(rules, size), weights, weights)
        learn_from_deals(
            mind, hands, opener, rules.winner_leads, swing(rules, size), int(rng.integers(2**32)), gradient
        )
        adam.climb(gradient)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert's policy by self-play.")
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--steps", type=int, default=18_000, help=f"of {DEALS_A_STEP} deals each")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rules = GAMES[options.game].rule_set
    np.save(policy_file(options.game), train(rules, steps=options.steps, seed=options.seed))


if __name__ == "__main__":
    main()
