"""Turns and legal plays on arrays and integers. What is a combo, and what beats it, is looked up in a `Rulebook`."""

from typing import NamedTuple, cast

import numpy as np

from tables.engine.cards import RANKS

from .bits import ALL_RANKS, lowest, run_starts, tally
from .jit import Ints, compiled, inlined

# The columns of `Rulebook.shapes`.
WIDTH, LENGTH, FAMILY, MINDS_SUITS, KEEPS_PASSES, CUTS_IN, WORTH = range(7)
# The last column of `Rulebook.answers`: a list of shapes (+1), in five bits each.
CHOPS = len(RANKS)
# A position is the four hands, then these. OPENER is a card that must be played. PASSED has a bit for each seat, and
# RESTING one for each that is out, frozen or not at the table. The last kind hold the undealt cards.
TURN, TOP, TOP_SEAT, PASSED, OPENER, RESTING, PLAY_SIZE = range(4, 11)
EVERYONE = 0b1111
# A play is one integer: its cards, a bit for mixed suits, its top rank and its shape's row. A pass is 0.
MIXED_SHIFT, RANK_SHIFT, SHAPE_SHIFT = 52, 53, 57
CARDS = (1 << MIXED_SHIFT) - 1
# A play's suiting is a number: the four bits of its top rank's cards, plus this if its other ranks have other suits.
MIXED = 16
ROWS_A_SHAPE = 16 * 2 * MIXED
MOST_PLAYS = 256
# For the suits held in a rank, a bit for each suiting that they can make.
_PARTS = np.array([sum(1 << part for part in range(16) if part & held == part) for held in range(16)], np.int64)
# numba would compile a function once more for each plain integer literal passed to it.
_ZERO = cast(int, np.int64(0))


class Rulebook(NamedTuple):
    """A rule set's answers to every question that the search has. `encoding` asks them."""

    shapes: Ints  # a row for each
    # A row for each play, at `row_of`, and a column for each rank, with a bit for each suiting that beats the play in
    # the same shape. A shape's first row has the suitings that may be led.
    answers: Ints
    finishers: int  # a play must leave one of these cards, or none at all
    pairs: int  # a bit for each suiting that makes a pair of low cards
    by_suit: bool  # even a single's suit limits its answers, so the networks look at suits


@compiled
def shape_of(play: int) -> int:
    return play >> SHAPE_SHIFT


@compiled
def rank_of(play: int) -> int:
    return play >> RANK_SHIFT & 15


@compiled
def suiting_of(play: int) -> int:
    return play >> 4 * rank_of(play) & 15 | MIXED * (play >> MIXED_SHIFT & 1)


@compiled
def row_of(play: int) -> int:
    return 2 * MIXED * (play >> RANK_SHIFT) + suiting_of(play)


@inlined
def list_moves(rules: Rulebook, position: Ints, plays: Ints) -> int:
    """Fill `plays` for the seat on turn, weakest first and then a pass, and count them.

    Of each shape and rank it lists the play with the weakest suits and, where they matter, each that is not mixed.
    """
    hand, top = position[position[TURN]], position[TOP]
    count = _ZERO
    if not top:
        counts = tally(hand)
        for shape in range(len(rules.shapes)):
            if run_starts(counts, rules.shapes[shape, WIDTH], rules.shapes[shape, LENGTH]):
                count = _add_plays(rules, shape, hand, _ZERO, position[OPENER] & hand, plays, count)
        return count
    count = _add_plays(rules, shape_of(top), hand, top, _ZERO, plays, count)
    chops = rules.answers[row_of(top), CHOPS]
    while chops:
        shape = (chops & 31) - 1
        if run_starts(tally(hand), rules.shapes[shape, WIDTH], rules.shapes[shape, LENGTH]):
            count = _add_plays(rules, shape, hand, _ZERO, _ZERO, plays, count)
        chops >>= 5
    plays[count] = 0
    return count + 1


@inlined
def advance(rules: Rulebook, position: Ints, play: int) -> None:
    """Make a legal move for the seat on turn. Whom it puts to rest is already marked."""
    seat = position[TURN]
    if play:
        position[seat] &= ~play
        position[TOP], position[TOP_SEAT], position[OPENER] = play, seat, 0
        if not rules.shapes[shape_of(play), KEEPS_PASSES]:
            position[PASSED] = 0
    else:
        position[PASSED] |= 1 << seat
    if position[RESTING] == EVERYONE:
        return
    skipped = position[PASSED] | position[RESTING] | 1 << position[TOP_SEAT]
    if skipped == EVERYONE:
        position[TOP], position[PASSED] = 0, 0
        seat, skipped = position[TOP_SEAT], position[RESTING]
    while skipped >> seat & 1:
        seat = (seat + 1) & 3
    position[TURN] = seat


@inlined
def find_cut_in(rules: Rulebook, position: Ints, plays: Ints) -> int:
    """A chop that a seat may make out of turn, or 0. If there is one, its seat is put on turn."""
    top = position[TOP]
    if not top:
        return 0
    shapes = rules.answers[row_of(top), CHOPS] << 5 | shape_of(top) + 1
    while shapes:
        shape = (shapes & 31) - 1
        shapes >>= 5
        if not rules.shapes[shape, CUTS_IN]:
            continue
        to_beat = top if shape == shape_of(top) else 0
        for seat in range(4):
            waiting = seat != position[TURN] and seat != position[TOP_SEAT] and not position[RESTING] >> seat & 1
            if waiting and _add_plays(rules, shape, position[seat], to_beat, _ZERO, plays, _ZERO):
                position[TURN] = seat
                return int(plays[0])
    return 0


@inlined
def _add_plays(rules: Rulebook, shape: int, hand: int, to_beat: int, opener: int, plays: Ints, count: int) -> int:
    """Those of one shape that beat a play of that shape or, with 0 to beat, all of them."""
    width, length = rules.shapes[shape, WIDTH], rules.shapes[shape, LENGTH]
    row = row_of(to_beat) if to_beat else ROWS_A_SHAPE * shape
    too_low = lowest(to_beat) & ~3 if to_beat else 0
    starts = run_starts(tally(hand), width, length) >> too_low << too_low
    if opener:
        starts &= 1 << (lowest(opener) & ~3)
    while starts:
        first = lowest(starts)
        last = first + 4 * (length - 1)
        starts &= starts - 1
        wanted, label = rules.answers[row, last >> 2], last >> 2 << RANK_SHIFT | shape << SHAPE_SHIFT
        ranks, shared, cheapest = ALL_RANKS & (2 << last) - (1 << first), hand >> last & 15, 0
        if wanted >> MIXED & _PARTS[shared]:
            at_top = lowest(wanted >> MIXED & _PARTS[shared])
            cheapest = _weakest(hand, opener, width, first, last) | at_top << last
            mixed = cheapest != at_top * ranks
            if (mixed or wanted >> at_top & 1) and _may_leave(rules, hand ^ cheapest):
                plays[count] = cheapest | mixed << MIXED_SHIFT | label
                count += 1
            if not rules.shapes[shape, MINDS_SUITS]:
                continue
        for place in range(first, last, 4):
            shared &= hand >> place
        suitings = wanted & _PARTS[shared]
        while suitings:
            cards = lowest(suitings) * ranks
            suitings &= suitings - 1
            if cards != cheapest and cards & opener == opener and _may_leave(rules, hand ^ cards):
                plays[count] = cards | label
                count += 1
                if not rules.shapes[shape, MINDS_SUITS]:
                    break
    return count


@compiled
def _weakest(hand: int, opener: int, width: int, first: int, last: int) -> int:
    """The opener, and the weakest other cards that make `width` of each rank from bit `first` to below bit `last`."""
    cards = opener
    for place in range(first, last, 4):
        spare = hand & 15 << place & ~cards
        for _ in range(width - (cards & 15 << place != 0)):
            cards |= spare & -spare
            spare &= spare - 1
    return cards


@compiled
def _may_leave(rules: Rulebook, left: int) -> bool:
    return left & rules.finishers != 0 or left == 0
