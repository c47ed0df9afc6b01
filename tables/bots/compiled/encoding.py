"""The engine's values as the integers and arrays that compiled code takes. The tables are built by asking it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from tables.bots.options import minds_suits
from tables.engine import penalties
from tables.engine.cards import DECK, TWOS, Cards, each, gather
from tables.engine.combos import MIXED as MIXED_SUITS
from tables.engine.combos import PAIR, SINGLE, Combo, Kind, Shape, specimens
from tables.engine.rules import RuleSet
from tables.engine.scoring_systems import WINNER

from .jit import Ints
from .rulebook import CHOPS, MIXED_SHIFT, RANK_SHIFT, ROWS_A_SHAPE, SHAPE_SHIFT, Rulebook, row_of, suiting_of


def encode_cards(rules: RuleSet, cards: Cards) -> int:
    return gather(map(rules.power, each(cards)))


def encode_play(rules: RuleSet, combo: Combo | None) -> int:
    if combo is None:
        return 0
    mixed, row = combo.suits == MIXED_SUITS, _shapes(rules).index(combo.shape)
    return encode_cards(rules, combo.cards) | mixed << MIXED_SHIFT | combo.rank << RANK_SHIFT | row << SHAPE_SHIFT


def encode_rules(rules: RuleSet) -> Rulebook:
    return _rulebook(replace(rules, scoring=WINNER))  # every scoring shares one


@cache
def encode_tariff(rules: RuleSet, size: int) -> Ints:
    scoring = rules.scoring
    by_place = scoring.by_place or (0, 0)
    twos = [penalties.leftovers(rules, 1 << card) for card in sorted(each(TWOS), key=rules.power)]
    return np.array(
        [size, scoring.a_seat, scoring.a_card, *by_place, scoring.frozen, scoring.penalty_factor, *twos], np.int64
    )


@lru_cache(maxsize=16)  # each takes a megabyte, and house rules make many
def _rulebook(rules: RuleSet) -> Rulebook:
    shapes = _shapes(rules)
    answers = np.zeros((ROWS_A_SHAPE * len(shapes), CHOPS + 1), np.int64)
    for number, shape in enumerate(shapes):
        plays = {combo: encode_play(rules, combo) for combo in specimens(shape) if rules.combo(combo.cards)}
        marks = {combo: (combo.rank, 1 << suiting_of(play)) for combo, play in plays.items()}
        answers[ROWS_A_SHAPE * number, :CHOPS] = _by_rank(marks.values())
        for top, play in plays.items():
            answers[row_of(play), :CHOPS] = _by_rank(mark for combo, mark in marks.items() if rules.beats(combo, top))
            chops = enumerate(rules.chops(top))
            answers[row_of(play), CHOPS] = sum(shapes.index(chop) + 1 << 5 * place for place, chop in chops)
    return Rulebook(
        shapes=np.array([_row(rules, shape) for shape in shapes], np.int64),
        answers=answers,
        finishers=encode_cards(rules, gather(card for card in each(DECK) if rules.may_leave(1 << card))),
        pairs=int(answers[ROWS_A_SHAPE * shapes.index(PAIR), 0]) if PAIR in shapes else 0,
        by_suit=minds_suits(rules, SINGLE),
    )


def _by_rank(marks: Iterable[tuple[int, int]]) -> list[int]:
    suitings = [0] * CHOPS
    for rank, suiting in marks:
        suitings[rank] |= suiting
    return suitings


@cache
def _shapes(rules: RuleSet) -> list[Shape]:
    """In the order in which the baseline breaks ties."""
    return sorted(rules.shapes)


def _row(rules: RuleSet, shape: Shape) -> list[int]:
    cuts_in = shape in rules.cuts_in
    keeps_passes = rules.pass_locks_out and not cuts_in
    worth = penalties.worth(next(specimens(shape)))
    return [shape.width, shape.length, _family(shape), minds_suits(rules, shape), keeps_passes, cuts_in, worth]


def _family(shape: Shape) -> int:
    """Each kind, with the short straights and the shortest consecutive pairs set apart from the long."""
    short = [(Kind.STRAIGHT, 3), (Kind.STRAIGHT, 4), (Kind.CONSECUTIVE_PAIRS, 2)]
    key = (shape.kind, shape.length)
    return len(Kind) + short.index(key) if key in short else shape.kind
