"""The engine's scoring on arrays and integers: who is out or frozen, what was chopped, and what a deal pays."""

from tables.engine.cards import HAND_SIZE, TWO

from .bits import BELOW_TWO, lowest, ranks_with, run_starts, size, tally
from .jit import Ints, compiled, inlined
from .rulebook import (
    CARDS,
    EVERYONE,
    LENGTH,
    PLAY_SIZE,
    RESTING,
    TOP,
    TOP_SEAT,
    TURN,
    WIDTH,
    WORTH,
    Rulebook,
    advance,
    shape_of,
)

# A position goes on with these. ORDER lists the seats (+1) that are placed, in three bits each, and FROZEN has a bit a
# seat. The next three are of the open trick's last chop. From POINTS on, each seat has what chops have paid it.
ORDER, FROZEN, CHOP_WORTH, CHOPPED, CHOPPER, POINTS = range(PLAY_SIZE, PLAY_SIZE + 6)
POSITION_SIZE = POINTS + 4
# A tariff is a `Scoring` and the table's size. From TWOS on is the worth of each 2, weakest first.
SEATS, A_SEAT, A_CARD, LAST_PAYS, THIRD_PAYS, FROZEN_PAYS, FACTOR, TWOS = range(8)


@inlined
def make_move(rules: Rulebook, tariff: Ints, position: Ints, play: int) -> None:
    """Make a legal move for the seat on turn. Once the deal is over, everyone rests."""
    may_chop = tariff[FACTOR] and play and rules.shapes[shape_of(play), WORTH]
    if may_chop and position[TOP] and position[position[TOP_SEAT]]:
        _chop(rules, tariff, position)
    if play and play & CARDS == position[position[TURN]]:
        _go_out(tariff, position)
    advance(rules, position, play)
    if not position[TOP]:
        position[CHOP_WORTH] = 0


@compiled
def winner_of(position: Ints) -> int:
    return int(position[ORDER] & 7) - 1


@compiled
def points_of(rules: Rulebook, tariff: Ints, position: Ints, seat: int) -> int:
    """At the end of a deal, at a free table."""
    winner, points = winner_of(position), int(position[POINTS + seat])
    for payer in range(tariff[SEATS]):
        if payer == winner:
            continue
        hand, payee = position[payer], winner
        owed = tariff[FACTOR] * _leftovers(rules, tariff, hand) if tariff[FACTOR] and hand else 0
        if position[FROZEN] >> payer & 1:
            owed += tariff[FROZEN_PAYS]
        elif tariff[LAST_PAYS]:
            place = 0
            while _placed(position, place) != payer:
                place += 1
            payee = _placed(position, place - 1)
            if place == tariff[SEATS] - 1:
                points += tariff[LAST_PAYS] * ((seat == winner) - (seat == payer))
            elif place == 2:
                owed += tariff[THIRD_PAYS]
        else:
            owed += tariff[A_SEAT] + tariff[A_CARD] * size(hand)
        points += owed * ((seat == payee) - (seat == payer))
    return points


@compiled
def _placed(position: Ints, place: int) -> int:
    return int(position[ORDER] >> 3 * place & 7) - 1


@compiled
def _place_next(position: Ints, seat: int) -> None:
    place = 0
    while position[ORDER] >> 3 * place:
        place += 1
    position[ORDER] |= seat + 1 << 3 * place
    position[RESTING] |= 1 << seat


@compiled
def _go_out(tariff: Ints, position: Ints) -> None:
    if tariff[FROZEN_PAYS] and not position[ORDER]:
        for seat in range(tariff[SEATS]):
            position[FROZEN] |= (seat != position[TURN] and size(position[seat]) == HAND_SIZE) << seat
        position[RESTING] |= position[FROZEN]
    _place_next(position, position[TURN])
    if not tariff[LAST_PAYS]:
        position[RESTING] = EVERYONE
    elif size(position[RESTING]) == 3:
        for seat in range(4):
            if not position[RESTING] >> seat & 1:
                _place_next(position, seat)


@compiled
def _chop(rules: Rulebook, tariff: Ints, position: Ints) -> None:
    """The trick's earlier chop is paid back, and this one pays for both."""
    top, earlier = position[TOP], position[CHOP_WORTH]
    position[POINTS + position[CHOPPED]] += earlier
    position[POINTS + position[CHOPPER]] -= earlier
    total = earlier + tariff[FACTOR] * (_twos(tariff, top) or rules.shapes[shape_of(top), WORTH])
    position[CHOP_WORTH], position[CHOPPED], position[CHOPPER] = total, position[TOP_SEAT], position[TURN]
    position[POINTS + position[CHOPPED]] -= total
    position[POINTS + position[CHOPPER]] += total


@compiled
def _twos(tariff: Ints, cards: int) -> int:
    worth = 0
    for suit in range(4):
        worth += tariff[TWOS + suit] * (cards >> 4 * TWO + suit & 1)
    return worth


@compiled
def _leftovers(rules: Rulebook, tariff: Ints, hand: int) -> int:
    """Tries each choice of fours of a kind. What is left of 13 cards is then best spent on runs of one shape."""
    counts = tally(hand) & 15 * BELOW_TWO
    fours = chosen = ranks_with(counts, 4)
    best = 0
    while True:
        for_fours = for_runs = 0
        for shape in range(len(rules.shapes)):
            width, length, worth = rules.shapes[shape, WIDTH], rules.shapes[shape, LENGTH], rules.shapes[shape, WORTH]
            if length == 1:
                for_fours += worth * size(chosen)
            elif worth:
                for_runs = max(for_runs, worth * _runs(counts - 4 * chosen, width, length))
        best = max(best, for_fours + for_runs)
        if not chosen:
            return _twos(tariff, hand) + best
        chosen = (chosen - 1) & fours


@compiled
def _runs(counts: int, width: int, length: int) -> int:
    """How many there are that share no card."""
    found = 0
    while run_starts(counts, width, length):
        first = lowest(run_starts(counts, width, length))
        for rank in range(length):
            counts -= width << first + 4 * rank
        found += 1
    return found
