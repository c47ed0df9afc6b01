"""Arithmetic on all thirteen ranks at once. A set of ranks has the lowest bit of each rank's four."""

from numba.cpython.unsafe.numbers import leading_zeros

from tables.engine.cards import TWO

from .jit import compiled

ALL_RANKS = 0x1111111111111
BELOW_TWO = ALL_RANKS & ~(1 << 4 * TWO)


@compiled
def tally(cards: int) -> int:
    """How many cards there are of each rank, four bits a rank."""
    halves = cards - (cards >> 1 & 5 * ALL_RANKS)
    return (halves & 3 * ALL_RANKS) + (halves >> 2 & 3 * ALL_RANKS)


@compiled
def size(cards: int) -> int:
    count = 0
    while cards:  # LLVM turns this loop into one instruction
        cards &= cards - 1
        count += 1
    return count


@compiled
def lowest(cards: int) -> int:
    """The place of the lowest bit, or 52 if there is none."""
    cards |= 1 << 52
    return size((cards & -cards) - 1)


@compiled
def highest(cards: int) -> int:
    """The place of the highest bit, or -1 if there is none."""
    zeros: int = leading_zeros(cards)
    return 63 - zeros


@compiled
def ranks_with(counts: int, least: int) -> int:
    return (counts + (8 - least) * ALL_RANKS) >> 3 & ALL_RANKS


@compiled
def run_starts(counts: int, width: int, length: int) -> int:
    """The ranks at which `length` ranks in a row have `width` cards each."""
    starts = ranks_with(counts, width)
    if length > 1:
        starts &= BELOW_TWO
    while length > 1 and starts:
        starts &= starts >> 4
        length -= 1
    return starts
