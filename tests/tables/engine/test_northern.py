"""Northern rules, and the house rules on 2s and straights, as the rule sheet gives them."""

import random
from itertools import combinations, product

import pytest

from tables.bots import arena, baseline
from tables.engine import combos, penalties, scoring
from tables.engine.cards import DECK, TWOS, gather
from tables.engine.deal import PASS, IllegalMove, Move, barred_plays, begin, legal_plays, make, timeout_cards
from tables.engine.rules import NORTHERN, RULE_SETS, SOUTHERN, STANDARD
from tables.engine.session import forbidden_term, new_terms
from tables.engine.terms import SIZES, House
from tables.engine.view import seat_view
from tests.support.cards import after, beats, cards, dealt, position
from tests.tables.bots.positions import lumpy_hands

NO_FINISH_ON_TWO = SOUTHERN.under(new_terms(house=House(finish_on_two=False)))
SUITED_STRAIGHTS = SOUTHERN.under(new_terms(house=House(suited_straights=True)))
FOUR_PAIRS = "5S 5C 6S 6C 7S 7C 8S 8C"


def legal(rules, deal, seat=0, find=legal_plays):
    return {combo.cards for combo in find(rules, deal, seat)}


def refusal(rules, deal, play, seat=0):
    with pytest.raises(IllegalMove) as raised:
        make(rules, deal, Move(seat, cards(play)))
    return raised.value.code


def test_a_deck_holds_30_pairs_52_triples_and_40_straights_of_three():
    shapes = (combos.PAIR, combos.TRIPLE, combos.straight(3))
    assert [len(list(NORTHERN.held(DECK, shape))) for shape in shapes] == [30, 52, 40]
    found = [sum(bool(NORTHERN.combo(gather(some))) for some in combinations(range(52), size)) for size in (2, 3)]
    assert found == [30, 52 + 40]


@pytest.mark.parametrize(
    ("top", "winners", "losers"),
    [
        ("7H", ["9H", "2S"], ["9D", "5H", "3S 3C 3D 3H"]),
        ("2S", ["2D", "3S 3C 3D 3H"], ["AS"]),
        ("7S 7C", ["9S 9C", "2S 2H"], ["9D 9H", "7D 7H"]),
        ("2S 2D", ["2C 2H"], ["3S 3C 3D 3H"]),
        ("5S 5C 5D", ["8S 8C 8D", "2S 2C 2H"], ["8S 8C 8H"]),
        ("3H 4H 5H", ["6H 7H 8H"], ["6D 7D 8D", "6H 7H 8H 9H"]),
        ("9S 9C 9D 9H", ["TS TC TD TH", "2S 2C 2D 2H"], ["3S 3C 3D 3H", "2H"]),
    ],
)
def test_a_play_follows_suit_unless_it_is_of_twos_or_a_chop(top, winners, losers):
    assert [play for play in (*winners, *losers) if beats(NORTHERN, play, top)] == winners


@pytest.mark.parametrize("text", ["7S 7H", "3H 4H 5D", "3S 3C 4S 4C 5S 5C", "KH AH 2H"])
def test_no_combo(text):
    assert NORTHERN.combo(cards(text)) is None


def test_no_hand_wins_as_dealt_not_even_four_twos():
    hands = position("3S 5D 2S 2C 2D 2H", "4S", "5S", "6S").hands
    assert (begin(SOUTHERN, hands).instant_win, begin(NORTHERN, hands).turn) == ("four_twos", 0)


def test_four_of_a_kind_waits_for_its_turn():
    deal = position("2S 4D", "5D 6D", "9S 9C 9D 9H 3D", "7D 8D")
    assert refusal(NORTHERN, after(NORTHERN, deal, "2S"), "9S 9C 9D 9H", seat=2) == "not_your_turn"


@pytest.mark.parametrize("rules", [NORTHERN, NO_FINISH_ON_TWO], ids=lambda rules: rules.name)
class TestWithoutFinishingOnATwo:
    def test_a_leader_with_a_five_and_a_two_must_lead_the_two(self, rules):
        deal = position("5S 2H", "6S", "7S", "8S")
        assert (legal(rules, deal), legal(rules, deal, find=barred_plays)) == ({cards("2H")}, {cards("5S")})
        assert refusal(rules, deal, "5S") == "twos_last"
        assert timeout_cards(rules, deal, 0) == baseline.choose(seat_view(rules, deal, 0)) == cards("2H")

    def test_a_play_that_does_not_beat_is_refused_for_that_first(self, rules):
        deal = position("5S 2H", "6S", "7S", "8S", top=Move(3, cards("9S")))
        assert refusal(rules, deal, "5S") == "does_not_beat"

    def test_a_pair_may_be_broken_but_not_played_whole(self, rules):
        deal = position("5S 5C 2H", "6S", "7S", "8S")
        assert legal(rules, deal) == {cards("5S"), cards("5C"), cards("2H")}
        assert baseline.choose(seat_view(rules, deal, 0)) == cards("5S")

    def test_four_twos_go_before_the_last_card(self, rules):
        deal = position("5S 2S 2C 2D 2H", "6S", "7S", "8S")
        assert len(legal(rules, deal)) == 15
        assert (timeout_cards(rules, deal, 0), baseline.choose(seat_view(rules, deal, 0))) == (cards("2S"), TWOS)


def test_four_pairs_may_not_cut_in_to_leave_only_a_two():
    deal = position(f"{FOUR_PAIRS} 2H", "9S", "TS", "JS", turn=1, top=Move(3, cards("2S")))
    assert (legal(SOUTHERN, deal), legal(NO_FINISH_ON_TWO, deal)) == ({cards(FOUR_PAIRS)}, set())
    assert refusal(NO_FINISH_ON_TWO, deal, FOUR_PAIRS) == "twos_last"


def test_a_northern_house_may_allow_finishing_on_a_two():
    rules = NORTHERN.under(new_terms(house=House(finish_on_two=True)))
    assert after(rules, position("5S 2H", "6D 7D"), "5S", "pass", "2H").winner == 0


@pytest.mark.parametrize(
    ("top", "play", "expected"),
    [
        ("3H 4H 5H", "6C 7C 8C", True),
        ("3S 4S 5S", "3H 4H 5H", True),
        ("3H 4H 5H", "6C 7C 8H", False),
        ("6H 7H 8H", "3C 4C 5C", False),
        ("3H 4H 5D", "6C 7C 8H", True),
        ("3H 4H 5D", "6C 7C 8C", True),
        ("3S 3C 4S 4C 5S 5C", "6S 6H 7D 7C 8S 8H", True),
        ("2H", "6S 6H 7D 7C 8S 8H", True),
    ],
)
def test_with_suited_straights_one_of_one_suit_needs_another(top, play, expected):
    assert beats(SUITED_STRAIGHTS, play, top) == expected


def test_the_only_leftovers_are_twos_and_fours_of_a_kind():
    hands = (f"{FOUR_PAIRS} 2S 2H", "4S 4C 5S 5C 6S 6C 6D 6H", "2S 2C 2D 2H")
    assert [penalties.leftovers(NORTHERN, cards(hand)) for hand in hands] == [3, 4, 6]


def test_the_last_seat_chopped_pays_for_the_two_and_the_four_of_a_kind():
    deal = position("2H 3S", "5S 5C 5D 5H 4S", "9S 9C 9D 9H")
    end = after(NORTHERN.under(new_terms("cards", 3)), deal, "2H", "5S 5C 5D 5H", "9S 9C 9D 9H")
    assert scoring.payments(NORTHERN.under(new_terms("cards", 3)), end)[0] == (1, 2, 18, "chop")


@pytest.mark.parametrize(
    ("rules", "house", "private", "allowed"),
    [
        (NORTHERN, House(finish_on_two=False, instant_wins=False), False, True),
        (NORTHERN, House(finish_on_two=True), True, True),
        (NORTHERN, House(finish_on_two=True), False, False),
        (NORTHERN, House(instant_wins=True), True, False),
        (NORTHERN, House(suited_straights=True), True, False),
        (SOUTHERN, House(finish_on_two=False, suited_straights=True), True, True),
        (SOUTHERN, House(suited_straights=True), False, False),
        (STANDARD, House(finish_on_two=False), True, False),
        (STANDARD, House(suited_straights=True), True, False),
    ],
)
def test_a_private_table_may_change_the_house_rules_that_its_game_has(rules, house, private, allowed):
    assert forbidden_term(new_terms(house=house), rules, stake=0, private=private) == (None if allowed else "house")


@pytest.mark.slow
def test_four_baselines_take_about_63_turns_a_deal():
    ends = (list(arena.play(NORTHERN, dealt(NORTHERN, seed), ["easy"] * 4, random.Random()))[-1] for seed in range(400))
    assert sum(len(end.moves) for end in ends) / 400 == pytest.approx(63, abs=2)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("base", RULE_SETS.values(), ids=RULE_SETS)
def test_a_leader_always_has_a_play_and_every_deal_ends_under_every_mix_of_house_rules(base, size):
    for flags, way in product(product([True, False], repeat=len(base.house_rules)), base.scorings):
        house = House(**dict(zip(base.house_rules, flags, strict=True)))
        rules, dice = base.under(new_terms(way.name, size, house=house)), random.Random(f"{house} {way.name} {size}")
        deal = begin(rules, dice.choice([lumpy_hands, arena.shuffled_hands])(dice)[:size])
        while deal.turn is not None:
            assert len(deal.moves) < 52 * size, house
            moves = [Move(seat, play) for seat in range(size) for play in sorted(legal(rules, deal, seat))]
            if deal.top is None:
                assert Move(deal.turn, timeout_cards(rules, deal, deal.turn)) in moves, house
            # Players hoard their 2s, which is how a hand would come to be stuck.
            moves = [move for move in moves if not move.cards & TWOS] or moves
            deal = make(rules, deal, dice.choice(moves + [Move(deal.turn, PASS)] * (deal.top is not None)))
            assert rules.house.finish_on_two or all(hand & ~TWOS for hand in deal.hands if hand), house
        assert sum(scoring.totals([scoring.payments(rules, deal)], size)) == 0
