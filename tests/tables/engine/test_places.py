"""Play past the first empty hand, and at tables of two and three."""

import pytest

from tables.engine import deal as deals
from tables.engine.deal import IllegalMove, Move
from tables.engine.rules import SOUTHERN, STANDARD
from tables.engine.session import Session, forbidden_term, new_terms
from tables.engine.terms import House
from tests.support.cards import after, cards, position

PLACES = SOUTHERN.under(new_terms("places"))
FOUR_PAIRS = "5S 5C 6S 6C 7S 7C 8S 8C"


def under(**house):
    return SOUTHERN.under(new_terms("places", house=House(**house)))


def thawed(*hands, rules=PLACES):
    """Each seat has played a 3, so none can freeze. Seat 0 is to beat the last."""
    deal = position(*(f"{three} {hand}" for three, hand in zip(("3S", "3C", "3D", "3H"), hands, strict=True)))
    return after(rules, deal, "3S", "3C", "3D", "3H")


def test_a_seat_that_goes_out_takes_the_next_place_and_the_trick_goes_on():
    deal = after(PLACES, thawed("9S", "TS 4C", "4D 5D", "4H 5H"), "9S")
    assert (deal.winner, deal.turn, deal.top.cards, deals.places(PLACES, deal)) == (None, 1, cards("9S"), {0: 1})
    assert after(PLACES, deal, "TS", "pass", "pass").turn == 1


def test_if_nobody_beats_its_last_play_the_next_seat_leads():
    deal = after(PLACES, thawed("9S", "4C 5C", "4D 5D", "4H 5H"), "9S", "pass", "pass")
    assert (deal.turn, deal.top.seat) == (3, 0)
    deal = after(PLACES, deal, "pass")
    assert (deal.turn, deal.top) == (1, None)


def test_the_next_seat_leads_although_it_had_passed_before_the_seat_went_out():
    deal = after(PLACES, thawed("4S 9S", "4C 5C", "4D 5D", "4H 5H"), "4S", "pass", "pass", "4H", "9S")
    assert deal.turn == 3
    deal = after(PLACES, deal, "pass")
    assert (deal.turn, deal.top, deal.passed) == (1, None, (False,) * 4)


def test_the_trick_closes_at_once_where_all_who_still_play_have_passed():
    deal = after(PLACES, thawed("9S", "4C 5C", "4D 5D", "KH"), "9S", "pass", "pass", "KH")
    assert (deal.turn, deal.top, deals.places(PLACES, deal)) == (1, None, {0: 1, 3: 2})


def test_the_lead_skips_a_seat_that_is_out():
    deal = after(PLACES, thawed("4S KS", "5C", "4D 5D", "6H 7H"), "4S", "5C", "pass", "6H", "KS", "pass")
    assert (deal.turn, deal.top) == (2, None)


def test_the_deal_ends_when_one_seat_is_left_and_its_winner_is_the_first_out():
    deal = after(PLACES, thawed("4S KS", "5C", "6D", "4H"), "4S", "5C", "6D", "pass", "KS")
    assert (deal.turn, deal.winner, list(deals.places(PLACES, deal))) == (None, 1, [1, 2, 0, 3])


def test_a_frozen_seat_plays_no_further_not_even_four_pairs():
    deal = after(
        PLACES, position("3S 9S", "4C 2H 5D", f"{FOUR_PAIRS} 3C", "6H 7H 8H"), "3S", "4C", "pass", "6H", "9S", "2H"
    )
    assert (deals.frozen(PLACES, deal), deal.turn, deals.legal_plays(PLACES, deal, 2)) == ((2,), 3, [])
    with pytest.raises(IllegalMove, match="not_your_turn"):
        deals.make(PLACES, deal, Move(2, cards(FOUR_PAIRS)))


def test_without_penalties_a_seat_that_has_played_nothing_plays_on():
    deal = after(under(penalties=False), position("3S", "4C", "5D", "6H"), "3S")
    assert (deal.turn, deals.frozen(under(penalties=False), deal)) == (1, ())


def test_without_pass_locks_out_each_play_clears_the_passes():
    rules = under(pass_locks_out=False)
    assert after(rules, position("3S 9S TS", "4C 5C", "5D 6D", "6H 7H"), "3S", "pass", "5D", "pass", "9S").turn == 1


def test_without_winner_leads_every_deal_opens_as_the_first_does():
    hands, before = tuple(map(cards, ("4S", "3S", "5S", "6S"))), position("", turn=None, winner=2)
    assert deals.begin(PLACES, hands, before).turn == 2
    deal = deals.begin(under(winner_leads=False), hands, before)
    assert (deal.turn, deal.opener) == (1, cards("3S"))


def test_without_instant_wins_four_twos_are_played():
    hands = (cards("2S 2C 2D 2H"), cards("3S"))
    assert (deals.begin(PLACES, hands).winner, deals.begin(under(instant_wins=False), hands).turn) == (0, 1)


@pytest.mark.parametrize("rules", [STANDARD, SOUTHERN])
def test_with_the_three_of_spades_undealt_the_first_dealt_card_opens(rules):
    deal = deals.begin(rules, (cards("3H 4S"), cards("3D 5S 5C")))
    assert (deal.turn, deals.timeout_cards(rules, deal, 1)) == (1, cards("3D"))
    assert [combo.cards for combo in deals.legal_plays(rules, deal, 1)] == [cards("3D")]
    with pytest.raises(IllegalMove, match="must_open"):
        after(rules, deal, "5S 5C")


@pytest.mark.parametrize("rules", [STANDARD, SOUTHERN])
@pytest.mark.parametrize("size", [2, 3])
def test_a_trick_closes_when_every_other_seat_has_passed(rules, size):
    deal = after(rules, position(*["3S 4S", "5S", "6S"][:size]), "3S", *["pass"] * (size - 1))
    assert (deal.turn, deal.top) == (0, None)


@pytest.mark.parametrize(
    ("scoring", "size", "length", "buy_in"),
    [("winner", 4, 3, 7), ("winner", 3, 3, 5), ("winner", 2, 3, 3), ("places", 2, 4, 20), ("cards", 4, 4, 70)],
)
def test_the_default_length_and_the_buy_in(scoring, size, length, buy_in):
    assert (new_terms(scoring, size).length, new_terms(scoring, size).buy_in) == (length, buy_in)


@pytest.mark.parametrize(
    ("winners", "points", "winner"),
    [
        ((0, 0, 0), (3, 5, -8), None),
        ((0, 0, 0, 1), (3, 5, -8), 1),
        ((0, 1, 1, 2), (4, 4, -8), 1),
        ((0, 1, 1, 0), (4, 4, -8), 0),
    ],
)
def test_a_session_goes_to_most_points_then_most_deals_won_then_the_lowest_seat(winners, points, winner):
    assert Session(winners).winner(new_terms("places", 3), points) == winner


def test_only_a_paid_session_ends_when_a_seat_has_nothing():
    terms = new_terms("places", 2)
    ends = [
        Session((1,)).winner(terms, (-lost, lost), for_chips=paid)
        for lost, paid in [(20, True), (19, True), (25, False)]
    ]
    assert ends == [1, None, None]


@pytest.mark.parametrize(
    ("rules", "terms", "stake", "private", "forbidden"),
    [
        (STANDARD, new_terms("places"), 0, True, "scoring"),
        (STANDARD, new_terms(size=2), 100, False, None),
        (STANDARD, new_terms(length=5), 0, True, None),
        (STANDARD, new_terms(length=6), 0, True, "length"),
        (STANDARD, new_terms(length=1), 0, False, "length"),
        (SOUTHERN, new_terms("cards", length=12), 0, True, None),
        (SOUTHERN, new_terms("cards", length=12), 100, True, "length"),
        (STANDARD, new_terms(turn_seconds=300), 100, True, None),
        (STANDARD, new_terms(turn_seconds=4), 0, True, "turn_seconds"),
        (STANDARD, new_terms(turn_seconds=60), 0, False, "turn_seconds"),
        (SOUTHERN, new_terms(house=House(winner_leads=False)), 100, True, None),
        (SOUTHERN, new_terms(house=House(winner_leads=False)), 0, False, "house"),
        (STANDARD, new_terms(house=House(winner_leads=False)), 0, True, "house"),
    ],
)
def test_who_may_choose_each_term(rules, terms, stake, private, forbidden):
    assert forbidden_term(terms, rules, stake=stake, private=private) == forbidden
