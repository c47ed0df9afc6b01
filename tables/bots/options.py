"""What bots work out from a view before they choose."""

from functools import cache
from itertools import islice

from tables.engine.cards import DECK, Cards, each
from tables.engine.combos import MIXED, Combo, Shape, specimens
from tables.engine.rules import RuleSet
from tables.engine.view import SeatView

CARDS_LEFT = 6  # in a losing hand, as a rule


def unseen(view: SeatView) -> Cards:
    """The cards in the other hands, and any that were not dealt."""
    return DECK & ~view.hand & ~sum(move.cards for move in view.moves)


def swing(rules: RuleSet, size: int) -> int:
    """Roughly the points between winning a deal and losing it."""
    scoring = rules.scoring
    return size * (scoring.a_seat + CARDS_LEFT * scoring.a_card) + 2 * max(scoring.by_place, default=0)


@cache
def minds_suits(rules: RuleSet, shape: Shape) -> bool:
    """Whether suits do more than break ties: some make no combo of this shape, or cannot answer others."""
    lowest = list(islice(specimens(shape), 24))  # two ranks or more
    return not all(rules.combo(top.cards) and all(rules.follows(combo, top) for combo in lowest) for top in lowest)


def suits_that_matter(rules: RuleSet, combo: Combo) -> int:
    return combo.suits if minds_suits(rules, combo.shape) else MIXED


def distinct_plays(view: SeatView) -> list[Combo]:
    """One legal play of each shape and strength, and of each suit that matters: that which gives up the weakest."""
    rules = view.rules
    cheapest: dict[tuple[Shape, int, int], Combo] = {}
    for combo in sorted(view.legal, key=lambda combo: sum(map(rules.power, each(combo.cards)))):
        cheapest.setdefault((combo.shape, rules.strength(combo), suits_that_matter(rules, combo)), combo)
    return list(cheapest.values())


def finishing_play(view: SeatView) -> Combo | None:
    return next((combo for combo in view.legal if combo.cards == view.hand), None)
