"""What the trained policy sees. A feature is the number of one row of weights; none depends on a hidden card."""

from itertools import accumulate

from .bits import BELOW_TWO, highest, lowest, ranks_with, run_starts, size, tally
from .jit import Ints, compiled, inlined
from .rulebook import CARDS, FAMILY, LENGTH, PASSED, RESTING, TOP, TOP_SEAT, TURN, WIDTH, Rulebook, rank_of, shape_of

FAMILIES = 9  # of shapes that are played alike
COMBOS = 1 + FAMILIES * 13
_WINDOW = 5**3  # the counts of three neighbouring ranks

_SITUATION_ROWS = (COMBOS, 4 * 8, 14, 14, 14, 8 * 8, 14, _WINDOW, _WINDOW)
_PLAY_ROWS = (*[_WINDOW] * 6, COMBOS, 14 * 14, 14 * 14, 14 * 6, 9 * 5, 8 * 8, 8 * 8)
*_FIRST_ROWS, ROWS = accumulate((*_SITUATION_ROWS, *_PLAY_ROWS), initial=0)
_S = tuple(_FIRST_ROWS[: len(_SITUATION_ROWS)])
FIRST_PLAY_ROW = _FIRST_ROWS[len(_SITUATION_ROWS)]
_P = tuple(_FIRST_ROWS[len(_SITUATION_ROWS) :])


@compiled
def rivals_of(position: Ints) -> tuple[int, int]:
    """The cards that the seat on turn has not seen, and the size of the shortest hand among its rivals."""
    seat = position[TURN]
    after, across, before = position[(seat + 1) & 3], position[(seat + 2) & 3], position[(seat + 3) & 3]
    return after | across | before, min(size(after) or 13, size(across) or 13, size(before) or 13)


@inlined
def situation_features(rules: Rulebook, position: Ints, unseen: int, shortest: int) -> tuple[int, ...]:
    """What is the same for every move of one turn."""
    seat, top = position[TURN], position[TOP]
    top_seat = position[TOP_SEAT] if top else seat
    passed = ((position[PASSED] | position[RESTING]) * 0b10001) >> (seat + 1) & 7
    unseen_counts = tally(unseen)
    return (
        _S[0] + combo_feature(rules, top),
        _S[1] + 8 * ((top_seat - seat) & 3) + passed,
        _S[2] + size(position[(seat + 1) & 3]),
        _S[3] + size(position[(seat + 2) & 3]),
        _S[4] + size(position[(seat + 3) & 3]),
        _S[5] + 8 * min(shortest, 7) + min(size(top & CARDS), 7),
        _S[6] + (size(position[top_seat]) if top else 0),
        _S[7] + _window(unseen_counts >> 40),
        _S[8] + _window(unseen_counts >> 28),
    )


@inlined
def play_features(rules: Rulebook, hand: int, play: int, unseen: int, shortest: int) -> tuple[int, ...]:
    """A move, and the hand that it leaves. That hand must not be empty."""
    left = hand & ~play
    counts = tally(left)
    turns, singles, pairs = _rough_split(counts)
    best = highest(left)
    second_best = highest(left ^ 1 << best)
    return (
        _P[0] + _window(counts),
        _P[1] + _window(counts >> 8),
        _P[2] + _window(counts >> 16),
        _P[3] + _window(counts >> 24),
        _P[4] + _window(counts >> 32),
        _P[5] + _window(counts >> 40),
        _P[6] + combo_feature(rules, play),
        _P[7] + 14 * turns + size(left),
        _P[8] + 14 * (lowest(singles) >> 2) + (lowest(singles & singles - 1) >> 2),
        _P[9] + 6 * (lowest(pairs) >> 2) + min(size(singles), 5),
        _P[10] + 5 * (min(_answers(rules, play, unseen), 7) if play else 8) + min(turns, 5) - 1,
        _P[11] + 8 * min(shortest, 7) + min(size(play & CARDS), 7),
        _P[12] + 8 * min(size(unseen >> best), 7) + min(size(unseen >> max(second_best, 0)), 7),
    )


@compiled
def _window(counts: int) -> int:
    return (counts & 15) + 5 * (counts >> 4 & 15) + 25 * (counts >> 8 & 15)


@compiled
def combo_feature(rules: Rulebook, play: int) -> int:
    return 1 + 13 * rules.shapes[shape_of(play), FAMILY] + rank_of(play) if play else 0


@compiled
def _answers(rules: Rulebook, play: int, unseen: int) -> int:
    """Roughly how many higher combos of the same shape the unseen cards make."""
    width, length = rules.shapes[shape_of(play), WIDTH], rules.shapes[shape_of(play), LENGTH]
    if width * length == 1:
        return size(unseen >> highest(play & CARDS))
    return size(run_starts(tally(unseen), width, length) >> 4 * (rank_of(play) - length + 2))


@compiled
def _rough_split(counts: int) -> tuple[int, int, int]:
    """Take out each straight that saves a turn. Gives the turns needed, and the ranks left as singles and pairs."""
    straights, done = 0, 0
    while True:
        held, alone = ranks_with(counts, 1) & BELOW_TWO, ~ranks_with(counts, 2)
        starts = held & held >> 4 & held >> 8 & ~done
        if not starts:
            break
        first = starts & -starts
        filled = held * 15
        whole = run = held & filled & ~(filled + first) & -first
        while size(run) > 3 and run & -run & ~alone:
            run &= run - 1
        while size(run) > 3 and 1 << highest(run) & ~alone:
            run ^= 1 << highest(run)
        if size(run & alone) >= 2:
            counts -= run
            straights += 1
        else:
            done |= whole
    held, doubled = ranks_with(counts, 1), ranks_with(counts, 2)
    return straights + size(held), held & ~doubled, doubled & ~ranks_with(counts, 3)
