from itertools import product

import pytest

from tables.engine import scoring
from tables.engine.cards import names_of
from tables.engine.deal import IllegalMove, Move, begin, legal_plays, make, timeout_cards
from tables.engine.rules import STANDARD
from tables.engine.session import Session, new_terms
from tables.engine.shuffle import NO_SEED, Shuffle, commitment
from tests.support.cards import after, beats, cards, dealt, position

HANDS = ("3S 3H 9H KH", "4H 4D TH AH", "5H 8H 8D 8C 8S", "6H JH 2H")


@pytest.mark.parametrize(
    ("top", "play", "expected"),
    [
        ("7H", "7S", True),
        ("2H", "AS", False),
        ("7H 7D", "7C 7S", False),
        ("3H 4H 5H", "3S 4S 5S", False),
        ("3H 4H 5H", "4S 5S 6S 7S", False),
        ("3H 3D 4H 4D", "5S 6S 7S 8S", False),
        ("3H 3D 4H 4D", "4C 4S 5H 5D", True),
        ("2H", "3H 3D 4H 4D 5H 5D", False),
        ("2H 2D 2C", "3H 3D 3C 3S", True),
        ("9H 9D 9C 9S", "5H 5D 5C 5S", False),
    ],
)
def test_the_rule_sheets_examples(top, play, expected):
    assert beats(STANDARD, play, top) is expected


def test_spades_beat_clubs_beat_diamonds_beat_hearts_and_the_2_is_highest():
    rising = [rank + suit for rank in "3456789TJQKA2" for suit in "HDCS"]
    for (low, a), (high, b) in product(enumerate(rising), repeat=2):
        assert beats(STANDARD, b, a) is (high > low)


@pytest.mark.parametrize("top", ["2S", "2H 2S", "AH AD AS", "QH KH AH", "KH KD AH AD", "QH QD KH KD AH AD"])
def test_a_bomb_beats_every_other_kind_and_none_beats_it(top):
    assert beats(STANDARD, "3H 3D 3C 3S", top)
    assert not beats(STANDARD, top, "3H 3D 3C 3S")


def test_a_higher_bomb_beats_a_bomb():
    assert beats(STANDARD, "2H 2D 2C 2S", "AH AD AC AS")


def test_the_holder_of_the_three_of_spades_leads_every_deal_with_a_combo_that_holds_it():
    previous = position("", "4H", "5H", "6H", turn=None, winner=0)
    deal = begin(STANDARD, tuple(map(cards, ("7H", "8H", "3S 3H 9H", "TH"))), previous)
    assert deal.turn == 2
    assert [names_of(combo.cards) for combo in legal_plays(STANDARD, deal, 2)] == [["3S"], ["3S", "3H"]]


@pytest.mark.parametrize(
    ("before", "seat", "play", "code"),
    [
        ([], 1, "2S 3D", "not_your_turn"),
        ([], 0, "2S 3D", "not_in_hand"),
        ([], 0, "9H KH", "not_a_combo"),
        ([], 0, "9H", "must_open"),
        ([], 0, "", "must_lead"),
        (["3S"], 1, "4H 4D", "does_not_beat"),
        (["3S"], 2, "8H 8D 8C 8S", "not_your_turn"),
        (["3S", "pass", "pass", "pass"], 0, "", "must_lead"),
    ],
)
def test_the_first_broken_rule_is_named(before, seat, play, code):
    deal = after(STANDARD, position(*HANDS, opening=True), *before)
    with pytest.raises(IllegalMove, match=code):
        make(STANDARD, deal, Move(seat, cards(play)))


def test_turns_go_by_seat():
    deal = after(STANDARD, position(*HANDS), "3S", "4H", "5H", "6H", "9H")
    assert [move.seat for move in deal.moves] == [0, 1, 2, 3, 0]


def test_three_passes_close_the_trick_and_the_last_to_play_leads_anything():
    deal = after(STANDARD, position(*HANDS), "3S", "AH", "pass", "pass")
    assert deal.top is not None
    deal = after(STANDARD, deal, "pass")
    assert (deal.turn, deal.top, any(deal.passed)) == (1, None, False)
    assert after(STANDARD, deal, "4H 4D").top.cards == cards("4H 4D")


def test_a_player_who_passed_may_play_later_in_the_same_trick():
    deal = after(STANDARD, position(*HANDS), "3S", "pass", "5H", "pass", "pass", "TH")
    assert deal.top == Move(1, cards("TH"))


def test_a_bomb_may_be_led():
    assert after(STANDARD, position(*HANDS, turn=2), "8H 8D 8C 8S").turn == 3


def test_the_first_empty_hand_wins_at_once():
    deal = after(STANDARD, position("3S 3H", *HANDS[1:]), "3S 3H")
    assert (deal.winner, deal.turn, legal_plays(STANDARD, deal, 1)) == (0, None, [])


def test_no_hand_wins_without_play():
    assert all(dealt(STANDARD, seed).winner is None for seed in range(500))


def test_a_timeout_passes_or_leads_the_lowest_single_or_the_three_of_spades():
    assert timeout_cards(STANDARD, position(*HANDS, opening=True), 0) == cards("3S")
    assert timeout_cards(STANDARD, position(*HANDS), 0) == cards("3H")
    assert timeout_cards(STANDARD, after(STANDARD, position(*HANDS), "3S"), 1) == 0


def nets(session):
    return scoring.totals(map(scoring.before_payments_were_stored, session.winners), 4)


def every_session(session):
    if session.winner(new_terms()) is not None:
        return [session]
    return [ended for seat in range(4) for ended in every_session(session.after(seat))]


@pytest.mark.slow
def test_a_session_ends_at_three_wins_within_nine_deals_and_costs_at_most_the_buy_in():
    sessions = every_session(Session())
    assert {len(session.winners) for session in sessions} == set(range(3, 10))
    assert {session.wins(session.winner(new_terms())) for session in sessions} == {3}
    assert {sum(nets(session)) for session in sessions} == {0}
    assert min(nets(session)[0] for session in sessions) == -new_terms().buy_in == -7


def test_a_deals_winner_gains_three_stakes_and_each_other_seat_loses_one():
    assert nets(Session((2,))) == [-1, -1, 3, -1]


def test_the_protocols_example_shuffle():
    shuffle = Shuffle(bytes(32), (NO_SEED,) * 4)
    assert shuffle.hands()[0] == cards("TD TC 6H JD AD 4H KS QD 7C AC JH TS 7H")
    assert sorted(shuffle.deck()) == list(range(52))
    assert commitment(bytes(32)) == "66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925"


def test_each_seats_seed_changes_the_deck():
    seeds = [tuple(bytes([seat == changed]) * 32 for seat in range(4)) for changed in range(5)]
    assert len({Shuffle(bytes(32), four).hands() for four in seeds}) == 5
