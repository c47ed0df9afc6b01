"""The compiled search plays from tables of the engine's answers, and is held to the engine position by position."""

import numpy as np
import pytest

from tables.bots import baseline
from tables.bots.compiled.encoding import encode_cards, encode_play, encode_rules, encode_tariff
from tables.bots.compiled.policy import baseline_choice
from tables.bots.compiled.rulebook import EVERYONE, MOST_PLAYS, PLAY_SIZE, RESTING, TURN, find_cut_in, list_moves
from tables.bots.compiled.scoresheet import POSITION_SIZE, make_move, points_of, winner_of
from tables.bots.options import distinct_plays, suits_that_matter
from tables.engine import scoring
from tables.engine.deal import legal_plays, playing, top_combo
from tables.engine.rules import NORTHERN, SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tables.engine.terms import House
from tables.engine.view import seat_view
from tests.tables.bots.positions import INVENTED, random_positions

TABLES = {
    "standard": (STANDARD, new_terms()),
    "standard for two": (STANDARD, new_terms(size=2)),
    "southern": (SOUTHERN, new_terms()),
    "places": (SOUTHERN, new_terms("places")),
    "places for three, passes cleared": (SOUTHERN, new_terms("places", 3, house=House(pass_locks_out=False))),
    "places without penalties": (SOUTHERN, new_terms("places", house=House(penalties=False))),
    "places for two": (SOUTHERN, new_terms("places", 2)),
    "cards": (SOUTHERN, new_terms("cards")),
    "suited straights, 2s not last": (
        SOUTHERN,
        new_terms(house=House(finish_on_two=False, suited_straights=True)),
    ),
    "northern places": (NORTHERN, new_terms("places")),
    "northern cards for three": (NORTHERN, new_terms("cards", 3)),
    "invented": (INVENTED, new_terms()),
}


@pytest.fixture(scope="module", params=TABLES.values(), ids=TABLES)
def table(request):
    return request.param


@pytest.fixture(scope="module")
def rules(table):
    return table[0].under(table[1])


@pytest.fixture(scope="module")
def played(table, rules):
    return [list(random_positions(rules, seed, table[1].size, to_the_end=True)) for seed in range(80)]


@pytest.fixture(scope="module")
def live(played):
    return [deal for positions in played for deal in positions[:-1]]


def encode(rules, deal):
    hands = [encode_cards(rules, hand) for hand in (*deal.hands, 0, 0)[:4]]
    top, top_seat = encode_play(rules, top_combo(rules, deal)), deal.top.seat if deal.top else deal.turn
    if not deal.top and deal.moves:
        top_seat = next(move.seat for move in reversed(deal.moves) if move.cards)
    passed = sum(has << seat for seat, has in enumerate(deal.passed))
    resting = EVERYONE - sum(1 << seat for seat in playing(rules, deal))
    position = np.zeros(POSITION_SIZE, np.int64)
    position[:PLAY_SIZE] = [*hands, deal.turn, top, top_seat, passed, encode_cards(rules, deal.opener), resting]
    return position


def test_lists_the_cheapest_legal_play_of_each_shape_and_rank_and_each_whose_suits_matter(rules, live):
    plays = np.zeros(MOST_PLAYS, np.int64)
    for deal in live:
        view, cheapest = seat_view(rules, deal, deal.turn), {}
        for combo in distinct_plays(view):
            cheapest.setdefault((combo.shape, combo.rank), encode_play(rules, combo))
        unmixed = {encode_play(rules, combo) for combo in view.legal if suits_that_matter(rules, combo)}
        position = encode(rules, deal)
        count = list_moves(encode_rules(rules), position, plays)
        assert sorted(plays[:count]) == [0] * bool(deal.top) + sorted({*cheapest.values(), *unmixed})
        assert plays[baseline_choice(position, plays, count)] == encode_play(rules, rules.combo(baseline.choose(view)))


def test_each_move_leads_to_the_same_position_and_the_last_to_the_same_points(table, rules, played):
    terms = table[1]
    sheet = encode_rules(rules), encode_tariff(rules, terms.size)
    kinds = set()
    for positions in played:
        position, end = encode(rules, positions[0]), positions[-1]
        for after in positions[1:]:
            position[TURN] = after.moves[-1].seat
            make_move(*sheet, position, encode_play(rules, rules.combo(after.moves[-1].cards)))
            if after is not end:
                assert position[:PLAY_SIZE].tolist() == encode(rules, after)[:PLAY_SIZE].tolist()
        paid = scoring.payments(rules, end)
        kinds |= {payment.kind for payment in paid}
        assert (position[RESTING], winner_of(position)) == (EVERYONE, end.winner)
        assert [points_of(*sheet, position, seat) for seat in range(terms.size)] == scoring.totals([paid], terms.size)
    assert (kinds >= {"chop", "frozen", "leftovers"}) == bool(rules.scoring.penalty_factor)


def test_finds_the_same_chops_out_of_turn(table, rules, live):
    found = 0
    for deal in live:
        position = encode(rules, deal)
        chop = find_cut_in(encode_rules(rules), position, np.zeros(MOST_PLAYS, np.int64))
        waiting = deal.seats_after(deal.turn)
        legal = [(seat, encode_play(rules, combo)) for seat in waiting for combo in legal_plays(rules, deal, seat)]
        assert (position[TURN], chop) in legal if legal else not chop
        found += bool(chop)
    assert bool(found) == bool(rules.cuts_in and table[1].size > 2)
