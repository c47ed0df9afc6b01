"""What a deal pays. Payments are written (payer, payee, points, kind)."""

import pytest

from tables.engine import deal as deals
from tables.engine import penalties, scoring
from tables.engine.deal import Deal, Move
from tables.engine.rules import SOUTHERN
from tables.engine.session import new_terms
from tables.engine.terms import House
from tests.support.cards import after, cards, position

THREE_PAIRS, HIGHER_PAIRS = "4S 4C 5S 5C 6S 6C", "4D 4H 5D 5H 6D 6H"
FOUR, FOUR_PAIRS = "QS QC QD QH", "7S 7C 8S 8C 9S 9C TS TC"


def played(way, hands, *moves, thaw=True, **house):
    """With `thaw`, each seat first plays a 3, and then seat 0 is to beat the last."""
    terms, threes = new_terms(way, len(hands), house=House(**house)), ["3S", "3C", "3D", "3H"][: len(hands)] * thaw
    start = position(*(f"{hand} {threes[seat] if thaw else ''}" for seat, hand in enumerate(hands)))
    return SOUTHERN.under(terms), after(SOUTHERN.under(terms), start, *threes, *moves)


def paid(*table, **options):
    return list(scoring.payments(*played(*table, **options)))


def chops(*table, **options):
    rules, deal = played(*table, **options)
    return [scoring.chop_payment(rules, chop)[:3] for chop in penalties.chops(rules, deal)]


def test_example_places_out_in_the_order_2_0_1_with_two_twos_left():
    assert paid("places", ["4S 7S", "5S 8S", "6S", "2H 2S 9C 6C"], "4S", "5S", "6S", "6C", "7S", "8S") == [
        (3, 2, 2, "place"),
        (1, 0, 1, "place"),
        (3, 1, 3, "leftovers"),
    ]


def test_example_a_chop_of_a_chop():
    hands = ["2D 7D", f"{THREE_PAIRS} 8D", "9D", f"{FOUR} 7H"]
    assert paid("places", hands, "2D", THREE_PAIRS, "pass", FOUR, "pass", "pass", "7H", "pass", "8D", "9D") == [
        (1, 3, 5, "chop"),
        (0, 3, 2, "place"),
        (2, 1, 1, "place"),
    ]


def test_example_cards_with_overlapping_leftovers():
    hands = ["7S", "KS", "4S 4C 5S 5C 6S 6C 6D 6H", "8S 9S"]
    assert paid("cards", hands, "pass", "KS") == [
        (2, 1, 8, "cards"),
        (3, 1, 2, "cards"),
        (0, 1, 1, "cards"),
        (2, 1, 12, "leftovers"),
    ]


def test_example_cards_frozen_with_a_black_two():
    hands = ["3S KS", "4S 9S", "5S 9C", "2C 7S 8S"]
    assert paid("cards", hands, "3S", "4S", "5S", "pass", "KS", thaw=False) == [
        (3, 0, 26, "frozen"),
        (1, 0, 1, "cards"),
        (2, 0, 1, "cards"),
        (3, 0, 3, "leftovers"),
    ]


def test_one_frozen_seat_is_last_and_third_still_pays_second():
    hands = ["3S 9S", "2H 4C", "4S TS", "5S 2S"]
    rules, deal = played("places", hands, "3S", "pass", "4S", "5S", "9S", "TS", thaw=False)
    assert list(deals.places(rules, deal)) == [0, 2, 3, 1]
    assert scoring.payments(rules, deal) == (
        (1, 0, 4, "frozen"),
        (3, 2, 1, "place"),
        (1, 0, 2, "leftovers"),
        (3, 2, 1, "leftovers"),
    )


def test_two_frozen_seats_take_the_last_places_in_turn_order_from_the_winner():
    rules, deal = played("places", ["3S 2S", "4C", "9S", "5C"], "3S", "pass", "9S", thaw=False)
    assert (deal.winner, list(deals.places(rules, deal))) == (2, [2, 0, 3, 1])
    assert scoring.payments(rules, deal) == ((3, 2, 4, "frozen"), (1, 2, 4, "frozen"), (0, 2, 1, "leftovers"))


def test_three_frozen_seats_pay_nothing_for_places():
    assert paid("places", ["3S", "4S", "5S", "6S"], "3S", thaw=False) == [(seat, 0, 4, "frozen") for seat in (1, 2, 3)]


def test_at_a_table_of_three_last_pays_first_and_second_nothing():
    assert paid("places", ["4S", "5S", "6S"], "4S", "5S") == [(2, 0, 2, "place")]


def test_at_a_table_of_two_last_pays_first():
    assert paid("places", ["4S", "2D"], "4S") == [(1, 0, 2, "place"), (1, 0, 2, "leftovers")]


def test_winner_takes_one_from_each_seat_whatever_is_left():
    assert paid("winner", ["3S", "2H", FOUR], "3S", thaw=False) == [(1, 0, 1, "deal"), (2, 0, 1, "deal")]


@pytest.mark.parametrize(("way", "points"), [("winner", 1), ("places", 4), ("cards", 26)])
def test_an_instant_win_pays_a_fixed_sum_and_nothing_else(way, points):
    rules = SOUTHERN.under(new_terms(way, 3))
    deal = deals.begin(rules, (cards(FOUR), cards("2S 2C 2D 2H"), cards("3S")))
    assert scoring.payments(rules, deal) == ((2, 1, points, "instant_win"), (0, 1, points, "instant_win"))
    assert deals.places(rules, deal) == {1: 1}


@pytest.mark.parametrize(
    ("chopped", "chop", "worth"),
    [
        ("2C", THREE_PAIRS, 1),
        ("2H", FOUR, 2),
        ("2S 2D", FOUR, 3),
        (THREE_PAIRS, HIGHER_PAIRS, 3),
        (THREE_PAIRS, FOUR, 3),
        ("JS JC JD JH", FOUR, 4),
        (FOUR, FOUR_PAIRS, 4),
        ("2S 2C 2D 2H", FOUR_PAIRS, 6),
        (FOUR_PAIRS, "7D 7H 8D 8H 9D 9H TD TH", 6),
    ],
)
@pytest.mark.parametrize(("way", "factor"), [("places", 1), ("cards", 3)])
def test_a_chop_costs_the_worth_of_what_it_beats(chopped, chop, worth, way, factor):
    assert chops(way, [f"{chopped} 3S", f"{chop} 3C"], chopped, chop, thaw=False) == [(0, 1, factor * worth)]


def test_a_higher_two_is_no_chop_and_only_the_two_that_is_chopped_is_paid_for():
    assert chops("places", ["2S 7D", "2H 8D", f"{FOUR} 9D"], "2S", "2H", FOUR) == [(1, 2, 2)]


def test_a_chop_that_is_led_is_no_chop():
    assert chops("places", [f"2S {FOUR} 7D", "8D"], "2S", "pass", FOUR) == []


def test_beating_the_combo_that_a_seat_went_out_with_is_no_chop():
    assert chops("places", ["2H", f"{THREE_PAIRS} 7D", "8D"], "2H", THREE_PAIRS) == []


def test_but_what_beat_it_can_be_chopped_for_its_own_worth():
    assert chops("places", ["2H", f"{THREE_PAIRS} 7D", f"{FOUR} 8D"], "2H", THREE_PAIRS, FOUR) == [(1, 2, 3)]


def test_a_seat_that_goes_out_with_a_chop_keeps_its_pay():
    assert chops("places", ["2H 7D", THREE_PAIRS, f"{FOUR} 8D"], "2H", THREE_PAIRS, FOUR) == [(0, 1, 2)]


def test_each_trick_pays_for_its_own_chops():
    hands = [f"2H {FOUR} 7D", f"{THREE_PAIRS} 2S 8D"]
    assert chops("places", hands, "2H", THREE_PAIRS, "pass", "2S", FOUR) == [(0, 1, 2), (1, 0, 1)]


def test_a_chop_out_of_turn_pays_and_is_the_latest_only_until_the_next_move():
    rules, deal = played("cards", ["2H 7D", "8D", f"{FOUR_PAIRS} 9D"], "2H")
    deal = deals.make(rules, deal, Move(2, cards(FOUR_PAIRS)))
    assert scoring.chop_payment(rules, penalties.latest_chop(rules, deal)) == (0, 2, 6, "chop")
    assert penalties.latest_chop(rules, after(rules, deal, "pass")) is None


@pytest.mark.parametrize(
    ("hand", "worth"),
    [
        ("9C KD", 0),
        ("2S 2C 2D 2H", 6),
        ("KS KC AS AC 2S 2C", 2),
        (THREE_PAIRS, 3),
        (f"{THREE_PAIRS} 6D 6H", 4),
        (f"{FOUR_PAIRS} TD TH", 7),
        (f"{FOUR_PAIRS} 8D 8H", 6),
        (f"{FOUR_PAIRS} JS JC", 6),
        (f"{THREE_PAIRS} 9S 9C TS TC JS JC", 6),
        (f"{THREE_PAIRS} {HIGHER_PAIRS} 2H", 14),
    ],
)
def test_leftovers_are_each_two_and_the_dearest_chops_with_no_card_used_twice(hand, worth):
    assert penalties.leftovers(SOUTHERN, cards(hand)) == worth


def test_without_penalties_only_cards_and_places_are_paid():
    hands = ["2H 7D", THREE_PAIRS, "2S 8D 9D"]
    assert paid("cards", hands, "2H", THREE_PAIRS, thaw=False, penalties=False) == [
        (2, 1, 3, "cards"),
        (0, 1, 1, "cards"),
    ]


def test_a_seat_that_cannot_pay_in_full_pays_what_it_has_in_order_and_a_payment_of_nothing_is_left_out():
    rules, deal = played("cards", ["3S", "2H 5S"], "3S", thaw=False)
    earlier = [(scoring.Payment(1, 0, 50, "cards"),)]
    assert scoring.at_table(rules, deal, earlier=earlier, buy_in=70) == ((1, 0, 20, "frozen"),)
    assert scoring.at_table(rules, deal, earlier=earlier, buy_in=None) == (
        (1, 0, 26, "frozen"),
        (1, 0, 6, "leftovers"),
    )


def test_what_a_seat_wins_earlier_in_the_same_deal_is_its_to_pay_with():
    owed = tuple(map(scoring.Payment._make, [(0, 1, 2, "chop"), (1, 0, 2, "place"), (1, 0, 3, "leftovers")]))
    assert scoring.within_means(owed, [39, 1]) == ((0, 1, 2, "chop"), (1, 0, 2, "place"), (1, 0, 1, "leftovers"))


def test_payers_go_in_turn_order_from_the_winner_at_any_size():
    assert [each.payer for each in scoring.payments(SOUTHERN, Deal((0, 0, 0), None, winner=1))] == [2, 0]
