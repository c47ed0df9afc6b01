"""Whole sessions of random moves, on every kind of terms."""

import dataclasses
import json
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tables import state as states
from tables.bots import levels
from tables.engine import scoring
from tables.engine.cards import DECK, each, gather, names_of
from tables.engine.deal import PASS, Move, legal_plays, make
from tables.engine.games import GAMES
from tables.engine.session import new_terms
from tables.engine.terms import SIZES, House
from tables.engine.view import seat_view
from tables.state import Player
from tables.steps import Moment, Pace, play, seating
from tables.storage import records
from tables.web import serializers
from tables.web.schemas import StateOut
from tests.tables.bots.positions import lumpy_hands

MOMENT = Moment(0, Pace(15_000, 0, 0))
LONGEST_DEAL = 52 * 4  # moves: each play sheds a card, and is passed three times at most


@st.composite
def tables(draw):
    game = draw(st.sampled_from([*GAMES.values(), GAMES["places"], GAMES["cards"]]))
    house = House(**{name: draw(st.sampled_from([None, True, False])) for name in game.rule_set.house_rules})
    terms = new_terms(game.scoring, draw(st.sampled_from(SIZES)), length=draw(st.integers(1, 4)), house=house)
    stake = draw(st.sampled_from([0, 100]))
    state = states.empty(
        table_id="k3x9q2m7wd", stake=stake, rules=game.rules, private=True, terms=terms, next_secret=bytes(32)
    )
    for seat in range(terms.size):
        state = seating.sit(state, MOMENT, player=Player(f"p{seat}", user=seat))
    return state


def session(state, seed):
    """Every state from the first deal on. Hands are often rich in chops, and some seats shy of playing."""
    dice = random.Random(seed)
    while state.status == "playing":
        state = play.start_deal(state, MOMENT, next_secret=dice.randbytes(32))
        if state.turn and not state.deal.opening and dice.random() < 0.7:
            state = replace(state, deal=dataclasses.replace(state.deal, hands=lumpy_hands(dice)[: state.terms.size]))
        yield state
        shy = dice.sample(range(4), dice.randrange(3))
        while state.turn:
            deal = state.deal
            assert len(deal.moves) < LONGEST_DEAL
            moves = [
                Move(seat, combo.cards)
                for seat in range(state.terms.size)
                for combo in legal_plays(state.rule_set, deal, seat)
            ]
            if deal.top:
                moves = [move for move in moves if move.seat not in shy] + [Move(deal.turn, PASS)]
            yield (state := play.act(state, MOMENT, turn=state.turn.id, move=dice.choice(moves)))


@settings(max_examples=120)
@given(tables(), st.integers(0, 2**32))
def test_every_deal_ends_its_payments_sum_to_zero_and_nobody_loses_more_than_the_buy_in(table, seed):
    before = None
    for state in session(table, seed):
        if state.turn:
            continue
        assert sum(state.points) == 0
        assert min(state.nets) >= -state.buy_in
        assert all(each.points > 0 and each.payer != each.payee for each in state.payments[-1])
        assert state.status == "finished" or not state.stake or min(state.nets) > -state.buy_in
        record = records.of_deal(state.deal_number, state.deal, state.shuffle, state.payments[-1], state.rule_set)
        everyone_is_placed = state.rule_set.scoring.plays_on and not state.deal.instant_win
        assert len(set(record["places"])) == (state.terms.size if everyone_is_placed else 1)
        assert record["places"][0] == record["winner"]
        end = records.replay(dataclasses.replace(state.rule_set, instant_wins=()), record, before)[-1]
        if not state.deal.instant_win:
            buy_in = state.terms.buy_in if state.stake else None
            owed = scoring.at_table(state.rule_set, end, earlier=state.payments[:-1], buy_in=buy_in)
            assert owed == records.payments_in(record)
        before = record
    assert (state.ending, states.decode(states.encode(state))) == ("won", state)


@settings(max_examples=40)
@given(tables(), st.integers(0, 2**32))
def test_no_undealt_or_hidden_card_reaches_a_view(table, seed):
    dice = random.Random(seed)
    for state in session(table, seed):
        if dice.random() < 0.85 and state.turn and state.deal.moves:
            continue
        deal, viewer = state.deal, dice.choice([None, *range(state.terms.size)])
        own, gone = 0 if viewer is None else deal.hands[viewer], sum(move.cards for move in deal.moves)
        view = serializers.view(state, viewer, 0)
        assert StateOut.model_validate(view).model_dump() == view
        known = gone | (own if state.turn else sum(deal.hands))
        assert set(re.findall(r'"([2-9TJQKA][SCDH])"', json.dumps(view))) <= set(names_of(known))
        if state.turn and not deal.opening:
            hidden = dice.sample(list(each(DECK & ~own & ~gone)), 52 - (own | gone).bit_count())
            hands = [
                own if seat == viewer else gather(hidden.pop() for _ in each(hand))
                for seat, hand in enumerate(deal.hands)
            ]
            other = dataclasses.replace(deal, hands=tuple(hands))
            assert serializers.view(replace(state, deal=other), viewer, 0) == view
            assert viewer is None or seat_view(state.rule_set, other, viewer) == seat_view(state.rule_set, deal, viewer)


@settings(max_examples=25)
@given(tables(), st.integers(0, 2**32))
def test_bots_make_only_legal_moves(table, seed):
    for state in [live for live in session(table, seed) if live.turn][seed % 11 : 110 : 11]:
        view = seat_view(state.rule_set, state.deal, state.mover)
        for level in levels.LEVELS:
            assert make(state.rule_set, state.deal, Move(state.mover, levels.choose(level, view, seed))).moves
