"""Positions written as the rule sheet writes them."""

import random

from hypothesis import strategies as st

from tables.engine import deal as deals
from tables.engine.cards import each, gather, parse
from tables.engine.deal import Deal, Move
from tables.engine.rules import RULE_SETS
from tables.engine.shuffle import NO_SEED, Shuffle

rule_sets = st.sampled_from(list(RULE_SETS.values()))
seeds = st.integers(0, 2**32)


def cards(text):
    return parse(text.split())


def position(*hands, turn=0, **fields):
    return Deal(tuple(map(cards, hands)), turn, **fields)


def after(rules, deal, *moves):
    """Each move is some cards or "pass", by the seat on turn."""
    for move in moves:
        deal = deals.make(rules, deal, Move(deal.turn, 0 if move == "pass" else cards(move)))
    return deal


def beats(rules, play, top):
    return rules.beats(rules.combo(cards(play)), rules.combo(cards(top)))


def dealt(rules, seed):
    return deals.begin(rules, Shuffle(seed.to_bytes(32, "big"), (NO_SEED,) * 4).hands())


def mid_deal(rules, seed):
    """A position some random moves into a deal that is not over."""
    chance = random.Random(seed)
    while (deal := dealt(rules, chance.getrandbits(32))).turn is None:
        pass
    for _ in range(chance.randrange(30)):
        choices = [combo.cards for combo in deals.legal_plays(rules, deal, deal.turn)] + [0] * (deal.top is not None)
        following = deals.make(rules, deal, Move(deal.turn, chance.choice(choices)))
        deal = deal if following.turn is None else following
    return deal


def hands_shuffled(hands, keep, seed):
    """The same hand sizes, with every card moved about except those of the seat to keep."""
    hidden = [card for seat, hand in enumerate(hands) if seat != keep for card in each(hand)]
    random.Random(seed).shuffle(hidden)
    return tuple(
        hand if seat == keep else gather(hidden.pop() for _ in range(hand.bit_count()))
        for seat, hand in enumerate(hands)
    )
