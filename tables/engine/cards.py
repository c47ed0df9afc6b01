"""A card is `rank * 4 + suit`, its place in an unshuffled deck. A set of cards is a 52-bit integer."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

Card: TypeAlias = int
Cards: TypeAlias = int

RANKS = "3456789TJQKA2"
SUITS = "SCDH"
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
TWO = RANKS.index("2")
DECK: Cards = (1 << len(NAMES)) - 1
THREE_OF_SPADES: Cards = 1
SPADES, CLUBS, DIAMONDS, HEARTS = (DECK // 0b1111 << suit for suit in range(len(SUITS)))
TWOS: Cards = 0b1111 << 4 * TWO
SEATS = 4
HAND_SIZE = 13

_CARD_NAMED = {name: card for card, name in enumerate(NAMES)} | {"10" + suit: NAMES.index("T" + suit) for suit in SUITS}


class MalformedCards(ValueError):
    """The text names no set of cards, whatever the state of play."""


def parse(names: Iterable[str]) -> Cards:
    cards = 0
    for name in names:
        # Outside ASCII, upper() turns other letters into ours: "ſ" becomes "S".
        card = _CARD_NAMED.get(name.strip().upper()) if name.strip().isascii() else None
        if card is None:
            raise MalformedCards("no such card")
        if cards >> card & 1:
            raise MalformedCards("a card twice")
        cards |= 1 << card
    return cards


def each(cards: Cards) -> Iterator[Card]:
    """The cards one by one, lowest rank first."""
    while cards:
        lowest = cards & -cards
        yield lowest.bit_length() - 1
        cards ^= lowest


def gather(cards: Iterable[Card]) -> Cards:
    return sum(1 << card for card in cards)


def names_of(cards: Cards) -> list[str]:
    return list(_names_of(cards))


@lru_cache(maxsize=8_192)  # every state that is sent names four hands, of which a move changes one
def _names_of(cards: Cards) -> tuple[str, ...]:
    return tuple(NAMES[card] for card in each(cards))


def suit_letters(suits: int) -> str:
    """Of a bit for each suit: "SC" for the black ones."""
    return "".join(SUITS[suit] for suit in each(suits))


def of_rank(cards: Cards, rank: int) -> Cards:
    return cards & 0b1111 << 4 * rank


def lowest_rank(cards: Cards) -> int:
    return (cards & -cards).bit_length() - 1 >> 2


def highest_rank(cards: Cards) -> int:
    return cards.bit_length() - 1 >> 2


def rank_counts(cards: Cards) -> list[int]:
    return [of_rank(cards, rank).bit_count() for rank in range(len(RANKS))]
