"""What bots work out from a view before they choose."""

from tables.engine.cards import DECK, Cards, each
from tables.engine.combos import Combo, Shape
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


def distinct_plays(view: SeatView) -> list[Combo]:
    """One legal play of each shape and strength: the one that gives up the weakest suits."""
    rules = view.rules
    cheapest: dict[tuple[Shape, int], Combo] = {}
    for combo in sorted(view.legal, key=lambda combo: sum(map(rules.power, each(combo.cards)))):
        cheapest.setdefault((combo.shape, rules.strength(combo)), combo)
    return list(cheapest.values())


def finishing_play(view: SeatView) -> Combo | None:
    return next((combo for combo in view.legal if combo.cards == view.hand), None)
