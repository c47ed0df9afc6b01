import pytest

from tables.bots import baseline
from tables.engine.deal import Move, make
from tables.engine.rules import SOUTHERN, STANDARD
from tables.engine.view import seat_view
from tests.support.cards import cards, dealt, position


@pytest.mark.parametrize(
    ("rules", "hand", "top", "expected"),
    [
        (STANDARD, "4S 4H 5D 6C 7C KH KD KS", None, "4H 5D 6C 7C"),
        (STANDARD, "4S 4H 4D 5D 6C", None, "4S 4H 4D"),
        (STANDARD, "4S 4H 5D 5C 6C 7C", None, "4H 5D 6C 7C"),
        (STANDARD, "4S 4H 4D 4C 5D 5C", None, "4H 4D 5D 5C"),
        (STANDARD, "4S 9H 9D 9C", None, "4S"),
        (STANDARD, "7H 7C 7S 9H", "7D", "7C"),
        (STANDARD, "9H 9D 9C 9S KH KD", "8H 8D", "9H 9D"),
        (STANDARD, "5H 5D 5C 5S 9H 9D 9C 9S", "2S", "5H 5D 5C 5S"),
        (STANDARD, "5H 6D", "2S", ""),
        (SOUTHERN, "7S 7C 7H", "6D 6H", "7S 7C"),
        (SOUTHERN, "4S 4C 4D 4H 8S 8C 9S 9C TS TC", "2S", "8S 8C 9S 9C TS TC"),
    ],
)
def test_the_baseline_plays_as_the_rule_sheet_says(rules, hand, top, expected):
    deal = position(hand, "", "", "", top=top and Move(3, cards(top)))
    assert baseline.choose(seat_view(rules, deal, 0)) == cards(expected)


def test_it_opens_with_the_three_of_spades_though_that_is_its_strongest_suit():
    deal = position("3S 3H 4D 5D", "", "", "", opening=True)
    assert baseline.choose(seat_view(STANDARD, deal, 0)) == cards("3S 4D 5D")


def test_four_baselines_take_43_6_turns_a_deal():
    turns = 0
    for seed in range(1_500):
        deal = dealt(STANDARD, seed)
        while deal.turn is not None:
            deal = make(STANDARD, deal, Move(deal.turn, baseline.choose(seat_view(STANDARD, deal, deal.turn))))
        turns += len(deal.moves)
    assert turns / 1_500 == pytest.approx(43.6, abs=0.6)
