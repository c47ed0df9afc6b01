import random

import numpy as np
import pytest

from tables.bots import arena, expert
from tables.bots.compiled.encoding import encode_cards
from tables.bots.compiled.guess import STYLES
from tables.bots.compiled.scoresheet import POINTS
from tables.bots.options import unseen
from tables.bots.sampling import Sampler
from tables.engine import penalties, scoring
from tables.engine.deal import begin
from tables.engine.rules import RULE_SETS, SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tables.engine.view import seat_view
from tests.tables.bots.positions import cards, random_positions, view_of

every_rule_set = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)


def late_positions(rival, count):
    for seed in range(count):
        rng = random.Random(seed)
        positions = list(arena.play(STANDARD, begin(STANDARD, arena.shuffled_hands(rng)), [rival] * 4, rng))
        yield positions[len(positions) * 2 // 3]


@every_rule_set
def test_a_guess_shares_out_exactly_the_unseen_cards(rules):
    for deal in list(random_positions(rules, 3))[::5]:
        view = seat_view(rules, deal, 2)
        for guess in Sampler(view, 1).guess(20).tolist():
            assert tuple(hand.bit_count() for hand in guess[:4]) == view.hand_sizes
            assert guess[2] == encode_cards(rules, view.hand)
            assert guess[0] | guess[1] | guess[3] == encode_cards(rules, unseen(view))


def test_guesses_give_the_opener_the_three_of_spades():
    deal = next(random_positions(STANDARD, 4))
    guesses = Sampler(seat_view(STANDARD, deal, (deal.turn + 1) % 4), 1).guess(50)
    assert (guesses[:, deal.turn] & encode_cards(STANDARD, cards("3S"))).all()


def test_the_moves_seen_make_guesses_better_than_chance():
    placed = by_chance = 0
    for deal in late_positions("normal", 30):
        guesses = Sampler(seat_view(STANDARD, deal, 0), 1).guess(100)
        hidden = sum(hand.bit_count() for hand in deal.hands[1:])
        for seat in (1, 2, 3):
            hand = encode_cards(STANDARD, deal.hands[seat])
            placed += np.mean([(guess & hand).bit_count() for guess in guesses[:, seat].tolist()])
            by_chance += hand.bit_count() ** 2 / hidden
    assert placed > 1.1 * by_chance


def test_tells_a_baseline_from_a_better_player():
    def taken_for_baseline(rival):
        views = [seat_view(STANDARD, deal, 0) for deal in late_positions(rival, 20)]
        return np.mean([Sampler(view, 1).guess(50)[:, STYLES] >> 1 & 1 for view in views])

    assert taken_for_baseline("easy") > 0.5 > taken_for_baseline("normal")


@every_rule_set
def test_plays_a_forced_win_in_the_right_order(rules):
    view = view_of("4S 9S 9C 2S 2H", sizes=(1, 1, 1), rivals_hold="KS KC KD", rules=rules)
    assert expert.choose(view, 1) != cards("4S")


@every_rule_set
@pytest.mark.parametrize(("bot", "deals", "least"), [("normal", 200, 0.33), ("expert", 30, 0.4)])
def test_wins_well_over_an_even_share_against_the_baseline(rules, bot, deals, least):
    assert arena.contest(rules, bot, "easy", deals=deals, seed=3).win_rate > least


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_guess_gives_nothing_to_a_seat_that_is_out_and_knows_what_chops_have_paid(size):
    rules, chops_seen = SOUTHERN.under(new_terms("places")), 0
    for deal in (deal for seed in (1, 3, 5, 7) for deal in list(random_positions(rules, seed, size))[::7]):
        view = seat_view(rules, deal, deal.turn)
        paid = [scoring.chop_payment(rules, chop) for chop in penalties.chops(rules, deal)]
        chops_seen += len(paid)
        for guess in Sampler(view, 1).guess(10).tolist():
            assert [hand.bit_count() for hand in guess[:4]] == [*view.hand_sizes, 13, 13][:4]
            assert sum(guess[:4]) == encode_cards(rules, unseen(view) | view.hand)
            assert guess[POINTS : POINTS + size] == scoring.totals([paid], size)
    assert chops_seen


def test_in_a_lost_deal_it_sheds_what_would_cost_most():
    rules = SOUTHERN.under(new_terms("cards"))
    assert expert.choose(
        view_of("4S 6S TS 2H", top="9H", rules=rules, sizes=(1, 1, 1), rivals_hold="KS KC KD"), 1
    ) == cards("2H")


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.parametrize("way", ["places", "cards"])
def test_takes_points_from_the_baseline(way, size):
    assert arena.contest(SOUTHERN, "expert", "easy", deals=25, seed=3, terms=new_terms(way, size)).points_per_deal > 0
