"""Make a rule set's puzzles: `python scripts/make_puzzles.py standard`. The same seed gives the same file.

It deals an ending, then swaps one card at a time, and keeps a swap that leaves a win and no more winning moves.
Puzzles that the file already has are kept, as players hold links to them.
"""

import argparse
import random

from tqdm import tqdm

from practice.puzzles import catalogue, proof
from practice.puzzles.catalogue import Puzzle
from tables.engine.cards import DECK, SPADES, Cards, each, gather
from tables.engine.rules import RULE_SETS, RuleSet
from tables.engine.solver import Ending, Solver

# How many to make, by the cards in both hands. The large ones take longest to find.
COUNTS = {6: 40, 7: 55, 8: 65, 9: 70, 10: 70, 11: 65, 12: 55, 13: 35, 14: 25, 15: 14, 16: 12, 17: 4, 18: 2}
LARGEST_IN_SUIT = 16  # where plays follow suit, larger ones take too long to find
SWAPS = 60
LOST = 100
VARIED_UP_TO = 11  # cards; past that a puzzle is too dear to turn down
ANSWERING = 0.35  # the share that begin with a combo to beat
SAME_IDEA = 0.3  # the most of one size that may have one main idea, until as many have been turned down as are wanted


def deal(rules: RuleSet, size: int, dice: random.Random) -> tuple[Ending, Cards]:
    """An ending, and the cards that swaps may bring in."""
    # Where plays follow suit, hands of fewer suits meet more often.
    suits = dice.sample(range(4), dice.choice((2, 3, 3, 4))) if rules.follow_suit else range(4)
    stock = DECK & sum(SPADES << suit for suit in suits)
    cards = dice.sample(list(each(stock)), size)
    own = min(size - 2, (size + 1) // 2 + dice.choice((0, 0, 1)))
    top = 0
    if dice.random() < ANSWERING:
        rest = list(rules.leads(gather(dice.sample(list(each(stock ^ gather(cards))), 8))))
        top = dice.choice(rest).cards
    return Ending(gather(cards[:own]), gather(cards[own:]), top), stock


def swapped(ending: Ending, stock: Cards, dice: random.Random) -> Ending:
    held = ending.hand | ending.rival
    out, new = (1 << dice.choice(list(each(cards))) for cards in (held, stock & ~held & ~ending.top))
    return Ending(*(cards ^ out ^ new if cards & out else cards for cards in ending[:2]), ending.top)


def distance(rules: RuleSet, ending: Ending, at_most: float = LOST) -> float:
    """From being a puzzle, which is 0. Past `at_most` it does not say by how much."""
    if not rules.may_leave(ending.hand) or not rules.may_leave(ending.rival):
        return LOST + 1
    solver, plain = Solver(rules, ending), proof.baselines_move(rules, ending)
    moves, winning = solver.moves(ending), set()
    plain_wins = not solver.wins(ending.after(plain))
    for move in moves:
        if len(winning) - 1 + plain_wins / 2 > at_most:
            break
        if proof.ranks_of(move) not in winning and not solver.wins(ending.after(move)):
            winning.add(proof.ranks_of(move))
    return len(winning) - 1 + plain_wins / 2 if winning and len(moves) > 1 else LOST


def find(rules: RuleSet, size: int, dice: random.Random) -> Puzzle:
    while True:
        ending, stock = deal(rules, size, dice)
        least = distance(rules, ending)
        for _ in range(SWAPS):
            if least == 0:
                break
            if (other := distance(rules, candidate := swapped(ending, stock, dice), least)) <= least:
                ending, least = candidate, other
        if least == 0 and (puzzle := catalogue.proven(rules, ending)):
            return puzzle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", choices=RULE_SETS)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rules, puzzles = RULE_SETS[options.rules], dict(catalogue.of_rules(options.rules))
    counts = {size: count for size, count in COUNTS.items() if size <= LARGEST_IN_SUIT or not rules.follow_suit}
    for size, count in tqdm(counts.items(), unit="size"):
        dice, refused = random.Random(f"{options.seed} {rules.name} {size}"), 0
        made: dict[str, Puzzle] = {}
        while len(made) < count:
            puzzle = find(rules, size, dice)
            alike = sum(other.ideas[0] == puzzle.ideas[0] for other in made.values())
            if alike < SAME_IDEA * count or size > VARIED_UP_TO or (refused := refused + 1) > count:
                made[puzzle.id] = puzzle
        puzzles |= made
    catalogue.write(rules.name, sorted(puzzles.values(), key=lambda puzzle: (puzzle.depth, puzzle.id)))


if __name__ == "__main__":
    main()
