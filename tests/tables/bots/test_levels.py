import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tables.bots import baseline, levels, normal, review
from tables.engine.deal import PASS, Move, make
from tables.engine.rules import RULE_SETS, SOUTHERN
from tables.engine.view import seat_view
from tests.tables.bots.positions import cards, random_positions, view_of, with_other_hidden_cards

both_rule_sets = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
FOUR_PAIRS = "5S 5C 6S 6C 7S 7C 8S 8C"


@both_rule_sets
@settings(max_examples=3)
@given(seed=st.integers(0, 2**32))
def test_bots_make_only_legal_moves(rules, seed):
    for deal in list(random_positions(rules, seed))[seed % 2 :: 2]:
        for level in levels.LEVELS:
            make(rules, deal, Move(deal.turn, levels.choose(level, seat_view(rules, deal, deal.turn), seed)))
            for seat in set(range(4)) - {deal.turn}:
                if chop := levels.cut_in(level, seat_view(rules, deal, seat)):
                    make(rules, deal, Move(seat, chop))


@both_rule_sets
def test_hidden_cards_change_no_move_hint_or_review(rules):
    def opinions(deal, seat):
        view = seat_view(rules, deal, seat)
        moves = [levels.choose(level, view, 7) for level in levels.LEVELS]
        hint = levels.choose_quickly(levels.STRONGEST, view)
        return moves, hint, review.review_move(view, moves[0], 7), review.chance(view, 7)

    rng = random.Random(1)
    for deal in list(random_positions(rules, 2))[::8]:
        other = with_other_hidden_cards(deal, deal.turn, rng)
        assert other.hands != deal.hands
        assert opinions(other, deal.turn) == opinions(deal, deal.turn)


def test_only_the_expert_with_a_real_choice_is_slow():
    choice = view_of("4S 9S", top="8H")
    assert [levels.is_slow(level, choice) for level in levels.LEVELS] == [False, False, True]
    assert not levels.is_slow("expert", view_of("4S 9S", top="KH"))
    assert not levels.is_slow("expert", view_of("9S 9H"))


def test_a_hurried_expert_plays_as_normal():
    view = view_of("4S 5S 6S 9H", top="3H")
    assert levels.choose_quickly("expert", view) == normal.choose(view) != baseline.choose(view)


@pytest.mark.parametrize(("level", "chop"), [("easy", ""), ("normal", FOUR_PAIRS), ("expert", FOUR_PAIRS)])
def test_all_but_the_baseline_cut_in(level, chop):
    view = view_of(f"{FOUR_PAIRS} KS", top="2H", rules=SOUTHERN, turn=1)
    assert levels.cut_in(level, view) == cards(chop)


def test_nobody_cuts_in_without_a_chop():
    assert levels.cut_in("expert", view_of(f"{FOUR_PAIRS} KS", top="AH", rules=SOUTHERN, turn=1)) == PASS


def test_paid_tables_get_the_strongest_bot():
    assert (levels.at_stake(0), levels.at_stake(0, "easy"), levels.at_stake(100, "easy")) == (
        "normal",
        "easy",
        "expert",
    )


def test_importing_the_levels_loads_neither_numba_nor_numpy():
    code = "import sys, tables.bots.levels; print([name for name in ('numba', 'numpy') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
