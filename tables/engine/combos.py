"""The shapes that cards can be played in. Which of them a game allows, and what beats what, is in `rules`."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import product
from typing import NamedTuple

from .cards import RANKS, SPADES, TWO, Cards, highest_rank, lowest_rank, of_rank


class Kind(IntEnum):
    SINGLE = 0
    PAIR = 1
    TRIPLE = 2
    STRAIGHT = 3
    CONSECUTIVE_PAIRS = 4
    BOMB = 5


class Shape(NamedTuple):
    """`width` cards of each of `length` ranks in a row."""

    kind: Kind
    width: int
    length: int


class Combo(NamedTuple):
    shape: Shape
    cards: Cards

    @property
    def rank(self) -> int:
        return highest_rank(self.cards)

    @property
    def suits(self) -> int:
        """A bit for each suit, where every rank has the same ones. Otherwise MIXED."""
        at_top = self.cards >> 4 * self.rank
        return MIXED if self.cards & ~(at_top * SPADES) else at_top


MIXED = 0
SINGLE = Shape(Kind.SINGLE, 1, 1)
PAIR = Shape(Kind.PAIR, 2, 1)
TRIPLE = Shape(Kind.TRIPLE, 3, 1)
BOMB = Shape(Kind.BOMB, 4, 1)


def straight(length: int) -> Shape:
    return Shape(Kind.STRAIGHT, 1, length)


def consecutive_pairs(length: int) -> Shape:
    return Shape(Kind.CONSECUTIVE_PAIRS, 2, length)


def fits(cards: Cards, shape: Shape) -> bool:
    if cards.bit_count() != shape.width * shape.length:
        return False
    ranks = range(lowest_rank(cards), highest_rank(cards) + 1)
    if shape.length > 1 and TWO in ranks:
        return False
    return all(of_rank(cards, rank).bit_count() == shape.width for rank in ranks)


_SHAPES = (
    SINGLE,
    PAIR,
    TRIPLE,
    BOMB,
    *(run(length) for run in (straight, consecutive_pairs) for length in range(2, 14)),
)
_BY_SIZE = {(shape.width * shape.length, shape.length): shape for shape in _SHAPES}


def shape_of(cards: Cards) -> Shape | None:
    shape = _BY_SIZE.get((cards.bit_count(), highest_rank(cards) - lowest_rank(cards) + 1))
    return shape if shape and fits(cards, shape) else None


# _CHOICES[width][suits]: every way to take `width` of the suits held in one rank.
_CHOICES = [
    [[part for part in range(16) if part & suits == part and part.bit_count() == width] for suits in range(16)]
    for width in range(5)
]


def combos_in(hand: Cards, shape: Shape) -> Iterator[Combo]:
    """Every combo of one shape that a hand holds, in every choice of suits, lowest rank first."""
    choices = _CHOICES[shape.width]
    run: list[list[Cards]] = []
    for rank in range(max(0, lowest_rank(hand)), min(highest_rank(hand) + 1, len(RANKS) if shape.length == 1 else TWO)):
        parts = choices[hand >> 4 * rank & 0b1111]
        if not parts:
            run = []
            continue
        run.append([part << 4 * rank for part in parts])
        if len(run) >= shape.length:
            for chosen in product(*run[-shape.length :]):
                yield Combo(shape, sum(chosen))


def specimens(shape: Shape) -> Iterator[Combo]:
    """One combo of a shape for each case that rules can tell apart: by its top rank's cards, and whether it is mixed.

    Asking a rule set about these few is how the expert and the pages learn it.
    """
    parts = _CHOICES[shape.width][0b1111]
    for rank in range(shape.length - 1, len(RANKS) if shape.length == 1 else TWO):
        lower_ranks = sum(1 << 4 * (rank - step) for step in range(1, shape.length))
        for place, part in enumerate(parts):
            for cards in dict.fromkeys(part << 4 * rank | lower * lower_ranks for lower in (part, parts[place - 1])):
                yield Combo(shape, cards)
