"""The solver, against plain brute force through the engine's own `make`."""

import random
from functools import cache

import pytest

from tables.engine.cards import gather
from tables.engine.deal import PASS, Deal, Move, legal_plays, make
from tables.engine.rules import NORTHERN, RULE_SETS, SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tables.engine.solver import Ending, Solver, TooDeep, ending_of
from tables.engine.terms import House
from tests.support.cards import after, cards, position

VARIED = SOUTHERN.under(new_terms(house=House(finish_on_two=False, suited_straights=True, pass_locks_out=False)))


def brute_force(rules):
    """Gives the winner of a deal of two, and how many turns of their own it takes against the longest defence."""

    @cache
    def outcomes(hands, turn, top):
        deal, found = Deal(hands, turn, top=top, moves=(top,) if top else ()), {}
        for cards_ in [combo.cards for combo in legal_plays(rules, deal, turn)] + [PASS] * bool(top):
            later = make(rules, deal, Move(turn, cards_))
            winner, turns = (turn, 0) if later.turn is None else best(later.hands, later.turn, later.top)
            found[cards_] = (winner, turns + (winner == turn))
        return found

    def best(hands, turn, top):
        results = outcomes(hands, turn, top).values()
        wins = [result for result in results if result[0] == turn]
        return min(wins) if wins else max(results)

    return outcomes, best


def endings(rules, count):
    dice = random.Random(rules.name)
    while count:
        # From a few ranks and the 2s, so that pairs, runs and chops are common.
        low = 4 * dice.randrange(9)
        dealt = dice.sample([*range(low, low + 16), *range(48, 52)], 14)
        own, size = dice.randint(1, 5), dice.randint(2, 5)
        top = dice.choice([0, dice.choice(list(rules.leads(gather(dealt[10:])))).cards])
        ending = Ending(gather(dealt[:own]), gather(dealt[5 : 5 + size]), top)
        if rules.may_leave(ending.hand) and rules.may_leave(ending.rival):
            count -= 1
            yield ending


@pytest.mark.slow
@pytest.mark.parametrize("rules", [*RULE_SETS.values(), VARIED], ids=[*RULE_SETS, "house rules"])
def test_it_finds_what_brute_force_does(rules):
    (outcomes, best), won = brute_force(rules), 0
    for ending in endings(rules, 120):
        solver, deal = Solver(rules, ending), (ending[:2], 0, Move(1, ending.top) if ending.top else None)
        assert set(solver.moves(ending)) == set(outcomes(*deal))
        assert set(solver.winning_moves(ending)) == {move for move, (seat, _) in outcomes(*deal).items() if seat == 0}
        assert outcomes(*deal)[solver.best(ending)] == best(*deal)
        winner, turns = best(*deal)
        assert len(list(solver.line(ending))) == 2 * turns - 1 + winner
        won += solver.wins(ending)
    assert 30 < won < 90


@pytest.mark.parametrize(
    ("hand", "rival", "only"),
    [("3C 3S 6D 8S QC 2S", "5C 6C 6S TC 2C", "6D"), ("4C 6H 6S 9H QS AD", "5D 7D TS KC 2C", "6H 6S")],
)
def test_the_rule_sheets_endings(hand, rival, only):
    ending = Ending(cards(hand), cards(rival))
    assert Solver(STANDARD, ending).winning_moves(ending) == [cards(only)]


def test_it_gives_up_at_its_limit():
    ending = Ending(cards("3S 4C 6D 8S TC QC KD 2S"), cards("3H 5C 7C 9S JC KC AH 2H"))
    with pytest.raises(TooDeep):
        Solver(NORTHERN, ending, most_positions=20).best(ending)


def test_a_deal_is_an_ending_only_once_the_trick_is_between_the_last_two_seats():
    rules = SOUTHERN.under(new_terms("places"))
    deal = after(
        rules, position("3S 9S", "4S 9C KC", "5S TS KS", "6S JS"), "3S", "4S", "5S", "6S", "9S", "9C", "TS", "JS"
    )
    assert (deal.out, ending_of(rules, deal)) == ((0, 3), None)
    assert ending_of(rules, after(rules, deal, "pass", "pass")) == Ending(cards("KC"), cards("KS"))
