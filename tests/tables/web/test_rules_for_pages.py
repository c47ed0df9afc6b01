"""What pages are told of the rules is enough to tell a combo, and what an answer must follow."""

import json
import random

import pytest

from tables.engine.cards import RANKS, gather, names_of
from tables.engine.rules import NORTHERN, RULE_SETS, SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tables.engine.terms import House
from tables.web.rules_for_pages import KINDS, rules_for_display, to_follow
from tests.tables.bots.positions import INVENTED, cards

SUITED_STRAIGHTS = SOUTHERN.under(new_terms(house=House(suited_straights=True)))


def kind_of(shapes, names):
    """As a page finds it."""
    by_rank = {}
    for rank, suit in names:
        by_rank[RANKS.index(rank)] = by_rank.get(RANKS.index(rank), "") + suit
    for shape in shapes:
        in_a_row = len(by_rank) == shape["length"] == max(by_rank) - min(by_rank) + 1
        allowed = all(suits in shape["suits"][rank] for rank, suits in by_rank.items())
        if in_a_row and allowed and (not shape["alike"] or len(set(by_rank.values())) == 1):
            return shape["kind"]
    return None


@pytest.mark.parametrize("rules", [*RULE_SETS.values(), INVENTED], ids=lambda rules: rules.name)
def test_the_shapes_tell_a_combo_as_the_engine_does(rules):
    shapes, dice, found = json.loads(json.dumps(rules_for_display(rules)))["shapes"], random.Random(1), set()
    for _ in range(3_000):
        width, length = dice.randint(1, 4), dice.randint(1, 4)
        low = dice.randrange(len(RANKS) - length + 1)
        chosen = gather(4 * rank + suit for rank in range(low, low + length) for suit in dice.sample(range(4), width))
        combo = rules.combo(chosen)
        assert kind_of(shapes, names_of(chosen)) == (combo and KINDS[combo.shape.kind])
        found.add(combo and combo.shape.kind)
    assert found == {None, *(shape.kind for shape in rules.shapes)}


def test_a_page_is_told_what_chops_a_two_and_whether_to_sort_by_suit():
    told = [rules_for_display(rules) for rules in (STANDARD, SOUTHERN, NORTHERN)]
    chops = [[(shape["kind"], shape["length"]) for shape in each["shapes"] if shape["chops"]] for each in told]
    assert chops == [[("bomb", 1)], [("pairs", 3), ("pairs", 4), ("bomb", 1)], [("bomb", 1)]]
    assert [each["sortBySuit"] for each in told] == [False, False, True]


@pytest.mark.parametrize(
    ("rules", "top", "expected"),
    [
        (NORTHERN, "AH", ("H", True, False)),
        (NORTHERN, "7S 7C", ("SC", True, False)),
        (NORTHERN, "5S 5C 5D", ("SCD", True, False)),
        (NORTHERN, "3H 4H 5H", ("H", False, False)),
        (NORTHERN, "2S", None),
        (NORTHERN, "9S 9C 9D 9H", None),
        (SUITED_STRAIGHTS, "3H 4H 5H", (None, False, True)),
        (SUITED_STRAIGHTS, "3H 4H 5D", None),
        (SOUTHERN, "3H 4H 5H", None),
        (STANDARD, "7H", None),
    ],
)
def test_what_an_answer_must_follow(rules, top, expected):
    told = to_follow(rules, rules.combo(cards(top)))
    assert told == (expected and dict(zip(("suits", "twos", "one_suit"), expected, strict=True)))
