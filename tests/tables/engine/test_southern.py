from itertools import product

import pytest

from tables.engine.cards import DECK, each, gather
from tables.engine.deal import IllegalMove, Move, begin, legal_plays, make, timeout_cards
from tables.engine.rules import SOUTHERN
from tests.support.cards import after, beats, cards, position

THREE_PAIRS = "3S 3C 4S 4C 5S 5C"
FOUR_OF_A_KIND = "6S 6C 6D 6H"
FOUR_PAIRS = "3D 3H 4D 4H 5D 5H 6D 6H"
HANDS = ("3S 9H 2S KS", "4S TH 2H", "7S JH", f"{FOUR_PAIRS} QH")


def test_suits_rise_spades_clubs_diamonds_hearts():
    for (low, a), (high, b) in product(enumerate("SCDH"), repeat=2):
        assert beats(SOUTHERN, f"9{b}", f"9{a}") is (high > low)


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        ("7S 7H", "7C 7D"),
        ("3S 4S 5H", "3H 4H 5D"),
        ("3S 3C 4S 4C 5S 5H", "3D 3H 4D 4H 5C 5D"),
        ("7S 7C 7D 7H", FOUR_OF_A_KIND),
        ("4S 4C 5S 5C 6S 6C 7S 7C", FOUR_PAIRS),
    ],
)
def test_the_top_card_decides_suit_included(higher, lower):
    assert beats(SOUTHERN, higher, lower)
    assert not beats(SOUTHERN, lower, higher)


@pytest.mark.parametrize("pairs", range(2, 7))
def test_consecutive_pairs_come_as_three_or_four_only(pairs):
    run = " ".join(f"{rank}S {rank}C" for rank in "345678"[:pairs])
    assert (SOUTHERN.combo(cards(run)) is not None) is (pairs in (3, 4))


@pytest.mark.parametrize(
    ("top", "chopped_by"),
    [
        ("2H", [THREE_PAIRS, FOUR_OF_A_KIND, FOUR_PAIRS]),
        ("2D 2H", [FOUR_OF_A_KIND, FOUR_PAIRS]),
        ("QS QC KS KC AS AH", [FOUR_OF_A_KIND, FOUR_PAIRS]),
        ("AS AC AD AH", [FOUR_PAIRS]),
        ("JS JC QS QC KS KC AS AH", []),
        ("2S 2C 2D", []),
        ("AH", []),
        ("AD AH", []),
        ("9S TS JS", []),
    ],
)
def test_the_chop_table_and_the_plays_just_outside_it(top, chopped_by):
    assert [play for play in (THREE_PAIRS, FOUR_OF_A_KIND, FOUR_PAIRS) if beats(SOUTHERN, play, top)] == chopped_by


def test_a_pass_locks_out_until_all_but_the_last_to_play_have_passed():
    deal = after(SOUTHERN, position(*HANDS), "3S", "pass", "7S", "pass", "9H")
    assert (deal.turn, deal.passed) == (2, (False, True, False, True))
    with pytest.raises(IllegalMove, match="not_your_turn"):
        make(SOUTHERN, deal, Move(1, cards("TH")))
    deal = after(SOUTHERN, deal, "pass")
    assert (deal.turn, deal.top, any(deal.passed)) == (0, None, False)


def test_four_pairs_cut_in_even_after_a_pass_clear_every_pass_and_play_goes_on_from_there():
    deal = after(SOUTHERN, position(*HANDS), "3S", "4S", "pass", "pass", "2S")
    assert (deal.turn, [combo.cards for combo in legal_plays(SOUTHERN, deal, 3)]) == (1, [cards(FOUR_PAIRS)])
    deal = make(SOUTHERN, deal, Move(3, cards(FOUR_PAIRS)))
    assert (deal.turn, deal.top.seat, any(deal.passed)) == (0, 3, False)


def test_four_pairs_in_turn_clear_every_pass_too():
    assert not any(after(SOUTHERN, position(*HANDS), "2S", "pass", "pass", FOUR_PAIRS).passed)


@pytest.mark.parametrize(
    ("hand", "turn", "before", "play"),
    [
        (FOUR_PAIRS, 0, ["KS"], FOUR_PAIRS),
        (FOUR_PAIRS, 0, [], FOUR_PAIRS),
        (f"{FOUR_PAIRS} 2D", 3, ["2D"], FOUR_PAIRS),
        (FOUR_OF_A_KIND, 0, ["2S"], FOUR_OF_A_KIND),
        (FOUR_PAIRS, 0, ["2S"], "3D 3H 4D 4H 5D 5H"),
    ],
    ids=["on a king", "on nothing", "on one's own 2", "four of a kind", "three pairs"],
)
def test_nothing_else_is_played_out_of_turn(hand, turn, before, play):
    deal = after(SOUTHERN, position(*HANDS[:3], hand, turn=turn), *before)
    with pytest.raises(IllegalMove, match="not_your_turn"):
        make(SOUTHERN, deal, Move(3, cards(play)))


def test_the_three_of_spades_opens_the_first_deal_and_then_the_last_winner_leads_anything():
    hands = tuple(map(cards, HANDS))
    first, second = begin(SOUTHERN, hands), begin(SOUTHERN, hands, position(turn=None, winner=2))
    assert [(deal.turn, deal.opening) for deal in (first, second)] == [(0, True), (2, False)]


def test_the_deal_after_an_instant_win_opens_with_the_three_of_spades():
    deal = begin(SOUTHERN, tuple(map(cards, HANDS)), position(turn=None, winner=2, instant_win="dragon"))
    assert (deal.turn, deal.opening) == (0, True)


def test_a_leader_who_times_out_plays_the_lowest_southern_single():
    assert timeout_cards(SOUTHERN, position("4H 4S 9D"), 0) == cards("4S")


DRAGON = "3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS"
FOUR_TWOS = "2S 2C 2D 2H"
SIX_PAIRS = "3D 3H 5D 5H 7D 7H 9D 9H JD JH KD KH"


def begun(*texts):
    """Any seat left out holds one card."""
    hands = list(map(cards, texts))
    spare = each(DECK & ~sum(hands))
    return begin(SOUTHERN, (*hands, *(gather([next(spare)]) for _ in range(4 - len(hands)))))


@pytest.mark.parametrize(
    ("hands", "winner", "name"),
    [
        ([SIX_PAIRS, FOUR_TWOS, DRAGON], 2, "dragon"),
        ([SIX_PAIRS, FOUR_TWOS], 1, "four_twos"),
        (["3S 3C 3D 3H 5S 5C 5D 7S 7C 9S 9C JS JC"], 0, "six_pairs"),
        ([SIX_PAIRS, "4S 4C 6S 6C 8S 8C TS TC QS QC KS KC"], 0, "six_pairs"),
        ([SIX_PAIRS, "4S 4C 6S 6C 8S 8C TS TC QS QC KS KC AS"], 1, "six_pairs"),
        (["3S 3C 3D 5S 5C 5D 7S 7C 9S 9C JS JC KH"], None, None),
        ([DRAGON.replace("AS", "2S")], None, None),
    ],
)
def test_instant_wins_strongest_first_then_by_the_highest_card(hands, winner, name):
    deal = begun(*hands)
    assert (deal.winner, deal.instant_win, deal.turn is None) == (winner, name, winner is not None)
