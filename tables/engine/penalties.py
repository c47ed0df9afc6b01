"""What 2s and chops cost the seat that has them beaten, or is left with them. A scoring multiplies these points."""

from typing import NamedTuple

from .cards import SUITS, TWOS, Cards, each
from .combos import BOMB, Combo, shape_of
from .deal import Deal, make, top_combo
from .rules import FOUR_PAIRS, THREE_PAIRS, RuleSet

WORTH_OF_A_TWO = {"S": 1, "C": 1, "D": 2, "H": 2}
WORTH_OF_A_CHOP = {THREE_PAIRS: 3, BOMB: 4, FOUR_PAIRS: 6}


class Chop(NamedTuple):
    """The last of a trick, with the worth of all that was chopped in it."""

    chopped: int
    chopper: int
    worth: int
    move: int  # its place in the deal's moves


def worth(combo: Combo) -> int:
    return _twos(combo.cards) or WORTH_OF_A_CHOP.get(combo.shape, 0)


def latest_chop(rules: RuleSet, deal: Deal) -> Chop | None:
    """The last move, if it was a chop that pays."""
    made = chops(rules, deal) if deal.moves and _may_chop(deal.moves[-1].cards) else []
    return made[-1] if made and made[-1].move == len(deal.moves) - 1 else None


def leftovers(rules: RuleSet, hand: Cards) -> int:
    return _twos(hand) + _dearest_chops(rules, hand & ~TWOS)


def chops(rules: RuleSet, deal: Deal) -> list[Chop]:
    """One for each trick that has had any, so far. Only a deal that might have one is played through again."""
    by_trick: dict[int, Chop] = {}
    if rules.scoring.penalty_factor and any(_may_chop(move.cards) for move in deal.moves):
        step = Deal(deal.dealt, deal.moves[0].seat)
        for number, move in enumerate(deal.moves):
            top, earlier = top_combo(rules, step), by_trick.get(step.trick_start)
            if top and step.top and step.hands[step.top.seat] and _may_chop(move.cards):
                total = worth(top) + (earlier.worth if earlier else 0)
                by_trick[step.trick_start] = Chop(step.top.seat, move.seat, total, number)
            step = make(rules, step, move)
    return list(by_trick.values())


def _may_chop(cards: Cards) -> bool:
    return cards.bit_count() >= BOMB.width and shape_of(cards) in WORTH_OF_A_CHOP


def _twos(cards: Cards) -> int:
    return sum(WORTH_OF_A_TWO[SUITS[card & 3]] for card in each(cards & TWOS))


def _dearest_chops(rules: RuleSet, hand: Cards) -> int:
    """Of those that the rules have, and that use no card twice."""
    shapes = [shape for shape in WORTH_OF_A_CHOP if shape in rules.shapes]
    # Suits make no difference, so one combo of each shape and rank will do.
    held = {(shape, combo.rank): combo for shape in shapes for combo in rules.held(hand, shape)}
    return max((worth(combo) + _dearest_chops(rules, hand ^ combo.cards) for combo in held.values()), default=0)
