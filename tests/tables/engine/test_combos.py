import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tables.engine import combos
from tables.engine.cards import DECK, MalformedCards, gather, names_of, parse
from tables.engine.combos import combos_in
from tables.engine.deal import Deal, IllegalMove, Move, legal_plays, make
from tables.engine.rules import SOUTHERN, STANDARD
from tests.support.cards import cards, rule_sets, seeds


def count(shape):
    return sum(1 for _ in combos_in(DECK, shape))


def test_a_deck_holds_52_singles_78_pairs_52_triples_and_13_bombs():
    assert [count(shape) for shape in (combos.SINGLE, combos.PAIR, combos.TRIPLE, combos.BOMB)] == [52, 78, 52, 13]


@pytest.mark.parametrize("length", range(3, 13))
@pytest.mark.slow
def test_the_count_of_straights(length):
    assert combos.straight(length) in STANDARD.shapes
    assert count(combos.straight(length)) == (13 - length) * 4**length


@pytest.mark.parametrize("pairs", range(2, 7))
def test_the_count_of_consecutive_pairs(pairs):
    assert combos.consecutive_pairs(pairs) in STANDARD.shapes
    assert count(combos.consecutive_pairs(pairs)) == (13 - pairs) * 6**pairs


@pytest.mark.parametrize(("size", "expected"), [(2, 78), (3, 52 + 10 * 4**3), (4, 13 + 9 * 4**4 + 11 * 6**2)])
def test_no_other_set_of_cards_is_a_combo(size, expected):
    assert sum(STANDARD.combo(gather(chosen)) is not None for chosen in combinations(range(52), size)) == expected


@pytest.mark.parametrize("rules", [STANDARD, SOUTHERN], ids=lambda rules: rules.name)
@pytest.mark.parametrize(
    "text",
    ["KH AH 2H", "AH AD 2H 2D", "3H 4H", "AH 2H 3H", "3H 4H 6H", "3H 3D 5H 5D", "3H 3D 3C 4H 4D 4C", "3H 3D 4H 5H"],
)
def test_no_combo(rules, text):
    assert rules.combo(cards(text)) is None


def test_cards_are_read_in_any_case_and_order_with_10_for_t():
    assert names_of(parse([" 10s", "ah", "3C "])) == ["3C", "TS", "AH"]


@pytest.mark.parametrize("names", [["1S"], ["3X"], [""], ["3S", "3s"], ["TS", "10S"], ["3ſ"], ["3S4S"]])
def test_unknown_and_repeated_cards_are_malformed(names):
    with pytest.raises(MalformedCards):
        parse(names)


# Drawn from a few neighbouring ranks, so that runs and bombs are common.
dense_hands = st.integers(0, 7).flatmap(
    lambda low: st.sets(st.integers(4 * low, 4 * low + 23), min_size=6, max_size=11).map(sorted)
)


@settings(max_examples=120)
@given(rule_sets, dense_hands, st.sampled_from([0, 2]), seeds)
def test_legal_plays_agree_with_brute_force_over_subsets(rules, held, turn, seed):
    hand, chance = gather(held), random.Random(seed)
    others = gather(chance.sample([card for card in range(52) if card not in held], 20))
    shapes = {combo.shape: combo for combo in sorted(rules.leads(others), key=lambda _: chance.random())}
    top = chance.choice([None, *(Move(3, combo.cards) for combo in shapes.values())])
    deal = Deal((hand, 0, 0, 0), turn, opening=top is None and 0 in held, top=top)

    def accepted(subset):
        try:
            return make(rules, deal, Move(0, subset))
        except IllegalMove:
            return False

    subsets = (gather(chosen) for size in range(1, len(held) + 1) for chosen in combinations(held, size))
    assert sorted(combo.cards for combo in legal_plays(rules, deal, 0)) == sorted(filter(accepted, subsets))
