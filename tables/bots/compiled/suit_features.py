"""What the policy sees of a move where plays follow suit. These stand in for `features.play_features`."""

from itertools import accumulate

from tables.engine.cards import TWO

from .bits import ALL_RANKS, BELOW_TWO, highest, lowest, ranks_with, size, tally
from .features import COMBOS, FIRST_PLAY_ROW, combo_feature
from .jit import compiled, inlined
from .rulebook import CARDS, LENGTH, Rulebook, rank_of, shape_of, suiting_of

_LOW_CARDS = 15 * BELOW_TWO
_A_SUIT = 4 * 5 * 7 * 3  # the four suits share these rows
_PLAY_ROWS = (_A_SUIT, 16 * 16, 4 * 8 * 7, COMBOS, 14 * 14, 14 * 14, 4 * 3 * 2 * 5 * 3, 7 * 5 * 3, 6 * 5 * 3, 7 * 6 * 4)
*_FIRST_ROWS, ROWS = accumulate(_PLAY_ROWS, initial=FIRST_PLAY_ROW)
_P = tuple(_FIRST_ROWS)


@inlined
def play_features(rules: Rulebook, hand: int, play: int, unseen: int, shortest: int) -> tuple[int, ...]:
    """A move, and the hand that it leaves. That hand must not be empty."""
    left = hand & ~play
    straights, triples, fours, pairs, singles = _rough_split(rules, left & _LOW_CARDS)
    turns = straights + triples + fours + size(pairs) + size(singles)
    twos, their_twos, theirs = left >> 4 * TWO, unseen >> 4 * TWO, unseen & _LOW_CARDS
    losers = size(singles & _below_some(theirs))
    sets = 6 * min(straights, 3) + 2 * min(triples, 2) + min(fours, 1)
    their_fours = min(size(ranks_with(tally(theirs), 4)), 2)
    answers = min(_answers(rules, play, theirs), 5) if play else 6
    return (
        _P[0] + _suit(singles & ALL_RANKS, theirs & ALL_RANKS),
        _P[0] + _suit(singles >> 1 & ALL_RANKS, theirs >> 1 & ALL_RANKS),
        _P[0] + _suit(singles >> 2 & ALL_RANKS, theirs >> 2 & ALL_RANKS),
        _P[0] + _suit(singles >> 3 & ALL_RANKS, theirs >> 3 & ALL_RANKS),
        _P[1] + 16 * twos + their_twos,
        _P[2] + 56 * min(size(twos), 3) + 7 * min(turns, 7) + min(losers, 6),
        _P[3] + combo_feature(rules, play),
        _P[4] + 14 * turns + size(left),
        _P[5] + 14 * (lowest(pairs) >> 2) + (highest(pairs) + 4 >> 2),
        _P[6] + 15 * sets + 3 * min(size(pairs), 4) + their_fours,
        _P[7] + 15 * answers + 3 * min(max(turns - 1, 0), 4) + min(size(their_twos), 2),
        _P[8] + 15 * (min(shortest, 6) - 1) + 3 * min(size(play & CARDS), 4) + min(size(twos), 2),
        _P[9] + 24 * answers + 4 * _way_back(play, left, theirs) + min(size(play & CARDS), 3),
    )


@compiled
def _suit(singles: int, theirs: int) -> int:
    """One suit's singles: their count, how many unseen cards beat the best and the worst, and what the worst beats."""
    if not singles:
        return min(size(theirs), 6)
    best, worst = highest(singles), lowest(singles)
    over_best, over_worst = min(size(theirs >> best), 4), min(size(theirs >> worst), 6)
    return 105 * min(size(singles), 3) + 21 * over_best + 3 * over_worst + min(size(theirs & (1 << worst) - 1), 2)


@compiled
def _below_some(cards: int) -> int:
    """Every card that is lower than one of these in its suit."""
    below = cards >> 4
    for ranks in (1, 2, 4, 8):
        below |= below >> 4 * ranks
    return below


@compiled
def _answers(rules: Rulebook, play: int, theirs: int) -> int:
    """How many higher combos in the same suits the unseen cards make."""
    suits = suiting_of(play) & 15
    tops = held = ranks_with(tally(theirs & suits * ALL_RANKS), size(suits))
    for step in range(1, rules.shapes[shape_of(play), LENGTH]):
        tops &= held << 4 * step
    return size(tops >> 4 * rank_of(play))


@compiled
def _way_back(play: int, left: int, theirs: int) -> int:
    """How many unseen cards beat the best that is kept above a play in its suits, or 5 with none kept."""
    suits = (suiting_of(play) & 15) * BELOW_TWO
    kept = left & suits & -(1 << 4 * rank_of(play))
    return min(size((theirs & suits) >> highest(kept)), 4) if kept else 5


@compiled
def _rough_split(rules: Rulebook, cards: int) -> tuple[int, int, int, int, int]:
    """Counts the straights, triples and fours of a kind. Then gives the ranks of the pairs, and the other cards."""
    fours = ranks_with(tally(cards), 4)
    cards &= ~(15 * fours)
    starts = cards & cards >> 4 & cards >> 8
    cards &= ~(starts | starts << 4 | starts << 8)
    triples = ranks_with(tally(cards), 3)
    cards &= ~(15 * triples)
    doubled, pairs = ranks_with(tally(cards), 2), 0
    while doubled:
        pairs |= (rules.pairs >> (cards >> lowest(doubled) & 15) & 1) << lowest(doubled)
        doubled &= doubled - 1
    return size(starts & ~(starts << 4)), size(triples), size(fours), pairs, cards & ~(15 * pairs)
