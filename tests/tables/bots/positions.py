"""Positions for the bots' tests."""

import random
from dataclasses import replace

from tables.bots import arena
from tables.engine.cards import CLUBS, DECK, DIAMONDS, HEARTS, SPADES, each, gather, parse
from tables.engine.combos import PAIR, SINGLE, TRIPLE, Kind, straight
from tables.engine.deal import PASS, Deal, Move, begin, legal_plays, make
from tables.engine.rules import STANDARD, RuleSet
from tables.engine.scoring_systems import PLACES, WINNER
from tables.engine.view import seat_view


def _triples_chop_singles(top):
    return (TRIPLE,) if top.shape == SINGLE else ()


# Nobody's game: a pair is ♠♥ or ♣♦, a straight is two or three cards of a suit, and a triple beats any single.
INVENTED = RuleSet(
    name="invented",
    suits="DHCS",
    shapes=(SINGLE, PAIR, TRIPLE, straight(2), straight(3)),
    suit_decides=frozenset({Kind.SINGLE, Kind.STRAIGHT}),
    chops=_triples_chop_singles,
    drawn_from={Kind.PAIR: (SPADES | HEARTS, CLUBS | DIAMONDS), Kind.STRAIGHT: (SPADES, CLUBS, DIAMONDS, HEARTS)},
    scorings=(WINNER, PLACES),
)


def cards(text):
    return parse(text.split())


def view_of(hand, *, top="", sizes=(9, 9, 9), rivals_hold="", rules=STANDARD, turn=0):
    """Seat 0's view in mid-deal, with `top` played by seat 3. The rivals' cards are spread over the ranks left."""
    mine, on_table, wanted = cards(hand), cards(top), cards(rivals_hold)
    spare = list(each(DECK & ~mine & ~on_table & ~wanted))
    random.Random(0).shuffle(spare)
    spare += each(wanted)
    hands = (mine, *(gather(spare.pop() for _ in range(size)) for size in sizes))
    gone = [Move(1 + place % 3, 1 << card, "timeout") for place, card in enumerate(spare)]
    last = Move(3, on_table) if top else None
    return seat_view(rules, Deal(hands, turn, moves=(*gone, *filter(None, [last])), top=last), 0)


def lumpy_hands(rng):
    """Hands dealt mostly two of a rank at a time, so that chops come up often."""
    pairs = rng.sample(range(0, 52, 2), 26)
    deck = [card ^ (card % 4 in (1, 2) and card // 4 % 2) * 3 for pair in pairs for card in (pair, pair + 1)]
    for _ in range(4):
        one, other = rng.sample(range(52), 2)
        deck[one], deck[other] = deck[other], deck[one]
    return tuple(gather(deck[13 * seat : 13 * seat + 13]) for seat in range(4))


def random_positions(rules, seed, size=4, *, to_the_end=False):
    """Every live position of one deal of random legal moves, out of turn too."""
    rng = random.Random(seed)
    hands = lumpy_hands(rng) if seed % 2 else arena.shuffled_hands(rng)
    deal = begin(replace(rules, instant_wins=()), hands[:size])
    while deal.turn is not None:
        yield deal
        moves = [Move(seat, combo.cards) for seat in range(size) for combo in legal_plays(rules, deal, seat)]
        if rules.scoring.frozen and seed % 5 == 4 and deal.top and deal.turn != seed % size:
            moves = moves if rng.random() < 0.1 else []  # so that seats freeze
        deal = make(rules, deal, rng.choice(moves + [Move(deal.turn, PASS)] * (deal.top is not None)))
    if to_the_end:
        yield deal


def with_other_hidden_cards(deal, seat, rng):
    hidden = [card for other, hand in enumerate(deal.hands) if other != seat for card in each(hand)]
    rng.shuffle(hidden)
    hands = [
        hand if other == seat else gather(hidden.pop() for _ in each(hand)) for other, hand in enumerate(deal.hands)
    ]
    return replace(deal, hands=tuple(hands))
