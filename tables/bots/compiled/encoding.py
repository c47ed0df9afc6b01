"""The engine's values as the integers and arrays that compiled code takes."""

from functools import cache

import numpy as np

from tables.engine.cards import RANKS, Cards, each, gather
from tables.engine.combos import Combo, Kind, Shape
from tables.engine.penalties import WORTH_OF_A_CHOP, WORTH_OF_A_TWO
from tables.engine.rules import RuleSet

from .jit import Ints
from .rulebook import SHAPE_SHIFT, STRENGTH_SHIFT


def encode_cards(rules: RuleSet, cards: Cards) -> int:
    return gather(map(rules.power, each(cards)))


def encode_play(rules: RuleSet, combo: Combo | None) -> int:
    if combo is None:
        return 0
    row = _shapes(rules).index(combo.shape)
    return encode_cards(rules, combo.cards) | rules.strength(combo) << STRENGTH_SHIFT | row << SHAPE_SHIFT


@cache
def encode_rules(rules: RuleSet) -> Ints:
    return np.array([_row(rules, shape) for shape in _shapes(rules)], np.int64)


@cache
def encode_tariff(rules: RuleSet, size: int) -> Ints:
    scoring = rules.scoring
    by_place = scoring.by_place or (0, 0)
    twos = [WORTH_OF_A_TWO[suit] for suit in rules.suits]
    return np.array(
        [size, scoring.a_seat, scoring.a_card, *by_place, scoring.frozen, scoring.penalty_factor, *twos], np.int64
    )


@cache
def _shapes(rules: RuleSet) -> list[Shape]:
    """In the order in which the baseline breaks ties."""
    return sorted(rules.shapes)


def _row(rules: RuleSet, shape: Shape) -> list[int]:
    cuts_in = shape in rules.cuts_in
    keeps_passes = rules.pass_locks_out and not cuts_in
    chops = [_chops(rules, shape, rank) for rank in range(len(RANKS))]
    form = [shape.width, shape.length, _family(shape), shape.kind in rules.suit_decides]
    return [*form, keeps_passes, cuts_in, WORTH_OF_A_CHOP.get(shape, 0), *chops]


def _chops(rules: RuleSet, shape: Shape, top_rank: int) -> int:
    ranks = range(top_rank - shape.length + 1, top_rank + 1)
    if ranks.start < 0:
        return 0
    top = Combo(shape, gather(4 * rank + suit for rank in ranks for suit in range(shape.width)))
    return sum(_shapes(rules).index(chop) + 1 << 5 * place for place, chop in enumerate(rules.chops(top)))


def _family(shape: Shape) -> int:
    """Each kind, with the short straights and the shortest consecutive pairs set apart from the long."""
    short = [(Kind.STRAIGHT, 3), (Kind.STRAIGHT, 4), (Kind.CONSECUTIVE_PAIRS, 2)]
    key = (shape.kind, shape.length)
    return len(Kind) + short.index(key) if key in short else shape.kind
