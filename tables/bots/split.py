"""Splits a hand into the combos that are easiest to get rid of."""

from functools import lru_cache
from typing import NamedTuple

from tables.engine.cards import TWO, Cards, each, gather, lowest_rank, of_rank, rank_counts
from tables.engine.combos import Combo, Kind, Shape
from tables.engine.rules import RuleSet

# A burden is roughly how many leads a combo costs. One that wins the lead back is negative.
_SINGLE_BURDENS = (1.2, 1.15, 1.1, 1.05, 1.0, 0.95, 0.85, 0.75, 0.65, 0.5, 0.3, 0.0)
_BURDEN_OF_A_TWO = -0.7
_BURDEN_OF_A_CHOP = -1.0
# Where plays follow suit, a longer combo is seldom beaten and seldom an answer, so its rank matters little.
_SUITED_BURDENS = {Kind.PAIR: 0.7, Kind.TRIPLE: 0.3}
_SUITED_RUN_BURDEN = 0.3
_SUITED_RANK_RELIEF = 0.04


class _Plan(NamedTuple):
    burden: float
    parts: tuple[tuple[Shape, int], ...]  # each with its lowest rank


class _SuitedPlan(NamedTuple):
    burden: float
    combos: tuple[Combo, ...]


def split(rules: RuleSet, hand: Cards) -> list[Combo]:
    """The hand as combos, lowest first. The weaker suits go to the combos that start lower."""
    if _goes_by_suit(rules):
        return list(_best_suited_plan(rules, hand).combos)
    combos = []
    for shape, low in _best_plan(rules, tuple(rank_counts(hand))).parts:
        cards = sum(
            gather(sorted(each(of_rank(hand, rank)), key=rules.power)[: shape.width])
            for rank in range(low, low + shape.length)
        )
        combos.append(Combo(shape, cards))
        hand ^= cards
    return combos


def burden(rules: RuleSet, hand: Cards) -> float:
    """How hard a hand is to get rid of, when it is split at its best."""
    if _goes_by_suit(rules):
        return _best_suited_plan(rules, hand).burden
    return _best_plan(rules, tuple(rank_counts(hand))).burden


def is_reserve(rules: RuleSet, combo: Combo) -> bool:
    """2s, and whatever chops a 2."""
    return combo.rank == TWO or combo.shape in _chops_of_a_two(rules)


def _goes_by_suit(rules: RuleSet) -> bool:
    """Whether suits decide what is a combo. If not, counting the cards of each rank is enough, and quicker."""
    return bool(rules.drawn_from)


@lru_cache
def _chops_of_a_two(rules: RuleSet) -> tuple[Shape, ...]:
    two = rules.combo(1 << 4 * TWO)
    return rules.chops(two) if two else ()


def _burden_of(rules: RuleSet, shape: Shape, top_rank: int) -> float:
    if top_rank == TWO:
        return _BURDEN_OF_A_TWO * shape.width
    if shape in _chops_of_a_two(rules):
        return _BURDEN_OF_A_CHOP
    if shape.kind == Kind.SINGLE:
        return _SINGLE_BURDENS[top_rank]
    if rules.follow_suit:
        return _SUITED_BURDENS.get(shape.kind, _SUITED_RUN_BURDEN) - _SUITED_RANK_RELIEF * top_rank
    # The more cards a combo has, the less often it is beaten and the less its rank matters.
    return (2.2 - 0.22 * top_rank) / (shape.width * shape.length)


@lru_cache(maxsize=4096)
def _best_plan(rules: RuleSet, counts: tuple[int, ...]) -> _Plan:
    """Tries every combo that the lowest card can be part of."""
    low = next((rank for rank, count in enumerate(counts) if count), None)
    if low is None:
        return _Plan(0.0, ())
    plans = []
    for shape in rules.shapes:
        end = low + shape.length
        if shape.width > counts[low] or (shape.length > 1 and end > TWO) or min(counts[low:end]) < shape.width:
            continue
        rest = _best_plan(rules, (*counts[:low], *(count - shape.width for count in counts[low:end]), *counts[end:]))
        plans.append(_Plan(rest.burden + _burden_of(rules, shape, end - 1), ((shape, low), *rest.parts)))
    return min(plans)


@lru_cache(maxsize=4096)
def _best_suited_plan(rules: RuleSet, hand: Cards) -> _SuitedPlan:
    """The same search, card by card."""
    if not hand:
        return _SuitedPlan(0.0, ())
    plans = []
    for combo in rules.leads(_from_lowest_rank_on(hand)):
        if combo.cards & hand & -hand:
            rest = _best_suited_plan(rules, hand ^ combo.cards)
            plans.append(_SuitedPlan(rest.burden + _burden_of(rules, combo.shape, combo.rank), (combo, *rest.combos)))
    return min(plans)


def _from_lowest_rank_on(hand: Cards) -> Cards:
    """The cards below the first missing rank, which no combo of the lowest card can cross."""
    end = lowest_rank(hand) + 1
    while of_rank(hand, end):
        end += 1
    return hand & (1 << 4 * end) - 1
