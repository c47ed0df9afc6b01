"""The engine's rules on arrays and integers: a rule set is a table with a row for each shape."""

from typing import cast

import numpy as np

from .bits import highest, lowest, run_starts, tally
from .jit import Ints, compiled

# The table's columns. From CHOPS on there is one for each top rank, a list of rows (+1) in five bits each.
WIDTH, LENGTH, FAMILY, SUIT_DECIDES, KEEPS_PASSES, CUTS_IN, WORTH, CHOPS = range(8)
# A position is the four hands, then these. OPENER is a card that must be played. PASSED has a bit for each seat, and
# RESTING one for each that is out, frozen or not at the table. The last kind hold the undealt cards.
TURN, TOP, TOP_SEAT, PASSED, OPENER, RESTING, PLAY_SIZE = range(4, 11)
EVERYONE = 0b1111
# A play is its cards, its strength and its shape's row in one integer. A pass is 0.
STRENGTH_SHIFT, SHAPE_SHIFT = 52, 58
CARDS = (1 << STRENGTH_SHIFT) - 1
MOST_PLAYS = 128
# numba would compile a function once more for each plain integer literal passed to it.
_ZERO, _ANYTHING = cast(int, np.int64(0)), cast(int, np.int64(-1))


@compiled
def shape_of(play: int) -> int:
    return play >> SHAPE_SHIFT


@compiled
def strength_of(play: int) -> int:
    return play >> STRENGTH_SHIFT & 63


@compiled
def list_moves(rules: Ints, position: Ints, plays: Ints) -> int:
    """Fill `plays` for the seat on turn, and count them: one of each shape and rank, weakest first, then a pass."""
    hand, top = position[position[TURN]], position[TOP]
    count = _ZERO
    if not top:
        counts = tally(hand)
        for shape in range(len(rules)):
            if run_starts(counts, rules[shape, WIDTH], rules[shape, LENGTH]):
                count = _add_plays(rules, shape, hand, _ANYTHING, position[OPENER] & hand, plays, count)
        return count
    count = _add_plays(rules, shape_of(top), hand, strength_of(top), _ZERO, plays, count)
    chops = rules[shape_of(top), CHOPS + (strength_of(top) >> 2)]
    while chops:
        shape = (chops & 31) - 1
        if run_starts(tally(hand), rules[shape, WIDTH], rules[shape, LENGTH]):
            count = _add_plays(rules, shape, hand, _ANYTHING, _ZERO, plays, count)
        chops >>= 5
    plays[count] = 0
    return count + 1


@compiled
def advance(rules: Ints, position: Ints, play: int) -> None:
    """Make a legal move for the seat on turn. Whom it puts to rest is already marked."""
    seat = position[TURN]
    if play:
        position[seat] &= ~play
        position[TOP], position[TOP_SEAT], position[OPENER] = play, seat, 0
        if not rules[shape_of(play), KEEPS_PASSES]:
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


@compiled
def find_cut_in(rules: Ints, position: Ints, plays: Ints) -> int:
    """A chop that a seat may make out of turn, or 0. If there is one, its seat is put on turn."""
    top = position[TOP]
    if not top:
        return 0
    shapes = rules[shape_of(top), CHOPS + (strength_of(top) >> 2)] << 5 | shape_of(top) + 1
    while shapes:
        shape = (shapes & 31) - 1
        shapes >>= 5
        if not rules[shape, CUTS_IN]:
            continue
        to_beat = strength_of(top) if shape == shape_of(top) else -1
        for seat in range(4):
            waiting = seat != position[TURN] and seat != position[TOP_SEAT] and not position[RESTING] >> seat & 1
            if waiting and _add_plays(rules, shape, position[seat], to_beat, _ZERO, plays, _ZERO):
                position[TURN] = seat
                return int(plays[0])
    return 0


@compiled
def _add_plays(rules: Ints, shape: int, hand: int, to_beat: int, opener: int, plays: Ints, count: int) -> int:
    width, length = rules[shape, WIDTH], rules[shape, LENGTH]
    too_low = max(0, 4 * ((to_beat >> 2) - length + 1))
    starts = run_starts(tally(hand), width, length) >> too_low << too_low
    if opener:
        starts &= 1 << (lowest(opener) & ~3)
    while starts:
        first = lowest(starts)
        last = first + 4 * (length - 1)
        starts &= starts - 1
        cards = opener
        if last <= to_beat:  # the same top rank: only a stronger suit can win
            stronger = hand & 15 << last & -(2 << to_beat)
            if not (stronger and rules[shape, SUIT_DECIDES]):
                continue
            cards = stronger & -stronger
        for place in range(first, last + 1, 4):
            spare = hand & 15 << place & ~cards
            for _ in range(width - (cards & 15 << place != 0)):
                cards |= spare & -spare
                spare &= spare - 1
        strength = highest(cards) if rules[shape, SUIT_DECIDES] else last
        plays[count] = cards | strength << STRENGTH_SHIFT | shape << SHAPE_SHIFT
        count += 1
    return count
