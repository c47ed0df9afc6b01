import random
from statistics import fmean

import numpy as np
import pytest

from tables.bots import review
from tables.bots.sampling import Outcomes
from tables.engine.deal import PASS
from tables.engine.rules import SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tests.bench.calibration import rate_deal
from tests.tables.bots.positions import cards, view_of

LAST_CARDS = {"sizes": (1, 1, 1), "rivals_hold": "KS KC KD"}


def chances(view, move):
    played, better = review.weigh_move(view, move, 1)
    return played.chance, better and (better[0], better[1].chance)


def test_names_the_move_that_would_have_won():
    assert chances(view_of("4S 2S", **LAST_CARDS), cards("4S")) == (0, (cards("2S"), 1))


def test_finds_no_fault_with_the_best_move():
    assert chances(view_of("4S 2S", **LAST_CARDS), cards("2S")) == (1, None)


def test_finds_no_fault_where_every_move_loses():
    assert chances(view_of("4S 6S", **LAST_CARDS), cards("4S")) == (0, None)


def test_finds_no_fault_with_a_forced_pass():
    assert review.weigh_move(view_of("4S 6S", top="AH"), PASS, 1).better is None


def test_faults_a_pass_that_gave_up_going_out():
    assert chances(view_of("9S", top="8H", **LAST_CARDS), PASS)[1] == (cards("9S"), 1)


def test_going_out_is_certain():
    assert chances(view_of("9S 9H"), cards("9S 9H")) == (1, None)


def test_reviews_a_chop_out_of_turn():
    chop = "5S 5C 6S 6C 7S 7C 8S 8C"
    view = view_of(f"{chop} 3S", top="2H", rules=SOUTHERN, turn=1, **LAST_CARDS)
    assert chances(view, cards(chop)) == (1, None)


@pytest.mark.parametrize("played", ["", "4S 6S", "KH"])
def test_refuses_a_move_that_was_not_legal(played):
    with pytest.raises(ValueError, match="not a legal move"):
        review.weigh_move(view_of("4S 6S"), cards(played), 1)


def test_the_chance_depends_on_whose_turn_it_is():
    assert [review.outlook(view_of("4S 4H", turn=turn, **LAST_CARDS), 1).chance for turn in (0, 1)] == [1, 0]


def test_chances_are_roughly_calibrated():
    ratings = [rating for seed in range(45) for rating in rate_deal(STANDARD, ["normal"] * 4, random.Random(seed))]
    for low, high in [(0, 0.1), (0.1, 0.4), (0.4, 1)]:
        band = [rating for rating in ratings if low <= rating.chance <= high]
        rated, won = fmean(rating.chance for rating in band), fmean(rating.won for rating in band)
        assert abs(won - rated) < 3 * (rated * (1 - rated) / len(band)) ** 0.5  # standard errors
    # Rating everything at 25% would be calibrated too, and say nothing.
    assert fmean((rating.chance - rating.won) ** 2 for rating in ratings) < 0.25 * 0.75


def test_where_no_move_wins_the_better_is_that_which_costs_fewer_points():
    view = view_of("4S 6S TS 2H", top="9H", rules=SOUTHERN.under(new_terms("cards")), **LAST_CARDS)
    assert review.weigh_move(view, cards("TS"), 1) == ((0, -9), (cards("2H"), (0, -2)))


@pytest.mark.parametrize(("points", "expected"), [([9] * 4, 9), ([-8, -8, 30, 30], 9.6)], ids=["certain", "open"])
def test_expected_points_are_corrected_only_where_the_guesses_disagree(points, expected):
    view = view_of("4S 2S", rules=SOUTHERN.under(new_terms("cards")), **LAST_CARDS)
    outlook = review.outlook_of(view, Outcomes(np.array([1, 1, 0, 0]), np.array(points)))
    assert outlook.points == pytest.approx(expected, abs=0.5)
