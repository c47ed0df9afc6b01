"""Train the network with which the expert imagines a rival who plays by the five tips.

    python scripts/train_imitation.py standard

It starts from the self-play weights, so run train_policy.py first, and learns to predict the moves of `normal`.
"""

import argparse
import random

import numpy as np
from numba import njit
from tqdm import trange
from train_policy import Adam, add_gradient, sizes_of

from tables.bots import arena
from tables.bots.compiled.encoding import encode_cards, encode_play, encode_rules, encode_tariff
from tables.bots.compiled.jit import Floats, Ints
from tables.bots.compiled.networks import imitation_file, policy_file
from tables.bots.compiled.policy import WINNING_SCORE, Mind, new_mind, score_moves
from tables.bots.compiled.rulebook import EVERYONE, RANK_SHIFT, list_moves
from tables.engine.cards import SEATS, gather
from tables.engine.deal import begin, playing, top_combo
from tables.engine.games import GAMES
from tables.engine.rules import RuleSet

TURNS_A_STEP = 256
STEPS = 2500


def watch(rules: RuleSet, *, deals: int, seed: int) -> Ints:
    """A row for each turn in deals between `normal` bots: the position, then the move."""
    rng, rows, sizes = random.Random(seed), [], sizes_of(rules)
    for _ in trange(deals, unit="deal", mininterval=2):
        dealt, size = arena.shuffled_hands(rng), next(sizes)
        *positions, end = arena.play(rules, begin(rules, dealt[:size]), ["normal"] * size, rng)
        for deal, move in zip(positions, end.moves, strict=True):
            if move.seat == deal.turn:
                hands = [encode_cards(rules, hand) for hand in (*deal.hands, *dealt[size:])]
                top, top_seat = encode_play(rules, top_combo(rules, deal)), deal.top.seat if deal.top else move.seat
                passed = sum(has << seat for seat, has in enumerate(deal.passed))
                opener, play = encode_cards(rules, deal.opener), encode_play(rules, rules.combo(move.cards))
                resting = EVERYONE - gather(playing(rules, deal))
                rows.append([*hands, move.seat, top, top_seat, passed, opener, resting, play])
    return np.array(rows, np.int64)


@njit(fastmath=True)
def learn_from_turns(mind: Mind, turns: Ints, gradient: Floats) -> None:
    """Add the gradient of the log-likelihood of each move or, where its suits are not listed, its shape and rank."""
    for turn in turns:
        count = list_moves(mind.rules, turn, mind.plays)
        best = mind.scores[score_moves(mind, mind.weights, turn, count)]
        if count == 1 or best == WINNING_SCORE:
            continue
        chances = np.exp(mind.scores[:count] - best)
        listed = (mind.plays[:count] == turn[-1]).any()
        for index, play in enumerate(mind.plays[:count]):
            made = play == turn[-1] if listed else play != 0 and play >> RANK_SHIFT == turn[-1] >> RANK_SHIFT
            add_gradient(mind, turn, play, made - np.float64(chances[index] / chances.sum()), gradient)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert's picture of a rival who plays by the tips.")
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--deals", type=int, default=2500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rules, rng = GAMES[options.game].rule_set, np.random.default_rng(options.seed)
    turns = watch(rules, deals=options.deals, seed=options.seed)
    weights = np.load(policy_file(options.game))
    mind, adam = new_mind(encode_rules(rules), encode_tariff(rules, SEATS), weights, weights), Adam(weights, STEPS)
    for _ in range(STEPS):
        gradient = np.zeros_like(weights)
        learn_from_turns(mind, rng.choice(turns, TURNS_A_STEP), gradient)
        adam.climb(gradient)
    np.save(imitation_file(options.game), weights)


if __name__ == "__main__":
    main()
