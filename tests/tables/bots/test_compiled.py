"""The compiled rules are a second copy of the engine's, so they are held to it position by position."""

import numpy as np
import pytest

from tables.bots import baseline
from tables.bots.compiled.encoding import encode_cards, encode_play, encode_rules
from tables.bots.compiled.policy import baseline_choice
from tables.bots.compiled.rulebook import MOST_PLAYS, TURN, advance, find_cut_in, list_moves
from tables.bots.options import distinct_plays
from tables.engine.deal import legal_plays, top_combo
from tables.engine.rules import RULE_SETS
from tables.engine.view import seat_view
from tests.tables.bots.positions import random_positions


@pytest.fixture(scope="module", params=RULE_SETS.values(), ids=RULE_SETS)
def rules(request):
    return request.param


@pytest.fixture(scope="module")
def deals(rules):
    return [list(random_positions(rules, seed)) for seed in range(80)]


def encode(rules, deal):
    hands = [encode_cards(rules, hand) for hand in deal.hands]
    top, top_seat = encode_play(rules, top_combo(rules, deal)), deal.top.seat if deal.top else deal.turn
    passed = sum(has << seat for seat, has in enumerate(deal.passed))
    return np.array([*hands, deal.turn, top, top_seat, passed, encode_cards(rules, int(deal.opening))])


def test_lists_the_cheapest_legal_play_of_each_shape_and_rank(rules, deals):
    plays = np.zeros(MOST_PLAYS, np.int64)
    for deal in (deal for positions in deals for deal in positions):
        view, cheapest = seat_view(rules, deal, deal.turn), {}
        for combo in distinct_plays(view):
            cheapest.setdefault((combo.shape, combo.rank), encode_play(rules, combo))
        position = encode(rules, deal)
        count = list_moves(encode_rules(rules), position, plays)
        assert sorted(plays[:count]) == [0] * bool(deal.top) + sorted(cheapest.values())
        assert plays[baseline_choice(position, plays, count)] == encode_play(rules, rules.combo(baseline.choose(view)))


def test_a_move_leads_to_the_same_position(rules, deals):
    for positions in deals:
        position = encode(rules, positions[0])
        for after in positions[1:]:
            position[TURN] = after.moves[-1].seat
            advance(encode_rules(rules), position, encode_play(rules, rules.combo(after.moves[-1].cards)))
            assert position.tolist() == encode(rules, after).tolist()


def test_finds_the_same_chops_out_of_turn(rules, deals):
    found = 0
    for deal in (deal for positions in deals for deal in positions):
        position = encode(rules, deal)
        chop = find_cut_in(encode_rules(rules), position, np.zeros(MOST_PLAYS, np.int64))
        waiting = set(range(4)) - {deal.turn}
        legal = [(seat, encode_play(rules, combo)) for seat in waiting for combo in legal_plays(rules, deal, seat)]
        assert (position[TURN], chop) in legal if legal else not chop
        found += bool(chop)
    assert bool(found) == bool(rules.cuts_in)
