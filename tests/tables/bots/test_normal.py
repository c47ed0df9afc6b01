import pytest

from tables.bots import normal
from tables.bots.split import split
from tables.engine.cards import DECK, each, gather
from tables.engine.deal import PASS, Deal
from tables.engine.rules import NORTHERN, SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tables.engine.view import seat_view
from tests.tables.bots.positions import cards, view_of

both_rule_sets = pytest.mark.parametrize("rules", [STANDARD, SOUTHERN], ids=lambda rules: rules.name)


@both_rule_sets
def test_splits_a_hand_into_its_combos(rules):
    parts = ["3S 4S 5S 6S", "8S 8H", "JS JC JD JH", "2S"]
    assert [combo.cards for combo in split(rules, cards(" ".join(parts)))] == [cards(part) for part in parts]


def test_splits_by_the_shapes_of_the_rule_set():
    hand = cards("4S 4C 5S 5C")
    assert (len(split(STANDARD, hand)), len(split(SOUTHERN, hand))) == (1, 2)


@both_rule_sets
def test_keeps_twos_for_the_end(rules):
    assert normal.choose(view_of("3S 5S 7H 9D JC 2S", top="AH", rules=rules)) == PASS
    assert normal.choose(view_of("3S 5S 2S", top="AH", rules=rules)) == cards("2S")


@both_rule_sets
def test_keeps_a_bomb_for_the_end(rules):
    hand = "4S 4C 4D 4H 6S 8H TD QC"
    assert normal.choose(view_of(hand, rules=rules)) == cards("6S")
    assert normal.choose(view_of(hand, top="KH", rules=rules)) == PASS


@both_rule_sets
def test_spends_a_bomb_on_a_two(rules):
    assert normal.choose(view_of("4S 4C 4D 4H 6S 8H TD QC", top="2H", rules=rules)) == cards("4S 4C 4D 4H")


@both_rule_sets
def test_sheds_low_singles_early(rules):
    hand = "4S 6S 6H 9D KC AH"
    assert normal.choose(view_of(hand, rules=rules)) == cards("4S")
    assert normal.choose(view_of(hand, top="5H", rules=rules)) == cards("9D")


@both_rule_sets
def test_keeps_consecutive_pairs_together(rules):
    hand = "3S 5S 5C 6S 6C 7S 7C 9H JD KD"
    assert normal.choose(view_of(hand, top="4H", rules=rules)) == cards("9H")
    assert normal.choose(view_of(hand, top="4H 4D", rules=rules)) == PASS


@both_rule_sets
def test_leads_no_single_to_a_last_card(rules):
    assert normal.choose(view_of("4S 6D 9S 9H", sizes=(1, 9, 9), rules=rules)) == cards("9S 9H")
    assert normal.choose(view_of("4S 6D 9S", sizes=(1, 9, 9), rules=rules)) == cards("9S")


@both_rule_sets
def test_shuts_out_a_last_card_with_its_highest_single(rules):
    assert normal.choose(view_of("4S 6D 9S AH", top="5H", sizes=(1, 9, 9), rules=rules)) == cards("AH")


@both_rule_sets
def test_spends_its_twos_to_stop_a_short_hand(rules):
    assert normal.choose(view_of("3S 5S 7H 9D 2S 2H", top="AS AH", sizes=(9, 9, 9), rules=rules)) == PASS
    assert normal.choose(view_of("3S 5S 7H 9D 2S 2H", top="AS AH", sizes=(9, 9, 2), rules=rules)) == cards("2S 2H")


@both_rule_sets
def test_opens_with_its_weakest_cards(rules):
    hand = cards("3S 4D 5H 7S 7C 9S TD JC QH KS KC AH 2S")
    rest = list(each(DECK ^ hand))
    deal = Deal((hand, *(gather(rest[seat::3]) for seat in range(3))), 0, opening=True)
    assert normal.choose(seat_view(rules, deal, 0)) == cards("3S 4D 5H")


def test_cashes_a_sure_combo_before_its_last():
    assert normal.choose(view_of("4H 2S")) == cards("2S")


PLACES, BY_CARDS = (SOUTHERN.under(new_terms(way)) for way in ("places", "cards"))


def test_where_penalties_count_it_sheds_a_two_before_a_rival_can_go_out():
    position = {"hand": "4S 6S 8S TS KS 2S 2H", "top": "9H", "sizes": (4, 4, 4)}
    assert normal.choose(view_of(**position, rules=SOUTHERN)) == cards("TS")
    assert (
        normal.choose(view_of(**position, rules=BY_CARDS))
        == normal.choose(view_of(**position, rules=PLACES))
        == cards("2H")
    )


def test_for_places_it_keeps_its_two_while_some_rival_is_further_behind():
    assert normal.choose(view_of("4S 6S 8S TS KS 2H", top="9H", sizes=(4, 9, 4), rules=PLACES)) == cards("TS")


def test_it_chops_rather_than_play_a_higher_two():
    view = view_of("3S 9S 9C 9D 9H JS 2H", top="2S", rules=PLACES)
    assert normal.choose(view) == cards("9S 9C 9D 9H")


def test_it_breaks_a_combo_rather_than_freeze():
    position = {"hand": "3S 3C 4S 5S 6S 7S 8S TS TC JS JC QS QC", "top": "9H", "sizes": (7, 9, 9)}
    assert normal.choose(view_of(**position, rules=SOUTHERN)) == 0 != normal.choose(view_of(**position, rules=PLACES))


def test_in_the_north_it_splits_by_suit_and_colour():
    parts = ["3S", "4D", "5H", "7C 8C 9C", "JD JH", "KS", "KH"]
    assert [combo.cards for combo in split(NORTHERN, cards(" ".join(parts)))] == [cards(part) for part in parts]


def test_in_the_north_it_follows_suit_without_breaking_a_straight():
    assert normal.choose(view_of("3S 7C 8C 9C QC KD", top="5C", rules=NORTHERN)) == cards("QC")
    assert normal.choose(view_of("3S 5H 7C 8C 9C JH KD", top="5C", rules=NORTHERN)) == PASS


def test_it_spends_a_two_before_it_is_left_unable_to_finish():
    assert normal.choose(view_of("3S 5D 7C 9S JD 2H", top="AH", rules=NORTHERN)) == PASS
    assert normal.advise(view_of("3S KH 2H", top="9H", rules=NORTHERN)) == (cards("2H"), "spends_twos")
    assert normal.advise(view_of("4C 5C 6C 2S 2H", rules=NORTHERN)) == (cards("2S 2H"), "spends_twos")
    assert normal.choose(view_of("3S 9D 2H", rules=NORTHERN)) == cards("3S")
