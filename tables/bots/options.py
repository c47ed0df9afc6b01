"""What bots work out from a view before they choose."""

from tables.engine.cards import DECK, Cards, each
from tables.engine.combos import Combo, Shape
from tables.engine.view import SeatView


def unseen(view: SeatView) -> Cards:
    """The cards in the other three hands."""
    return DECK & ~view.hand & ~sum(move.cards for move in view.moves)


def distinct_plays(view: SeatView) -> list[Combo]:
    """One legal play of each shape and strength: the one that gives up the weakest suits."""
    rules = view.rules
    cheapest: dict[tuple[Shape, int], Combo] = {}
    for combo in sorted(view.legal, key=lambda combo: sum(map(rules.power, each(combo.cards)))):
        cheapest.setdefault((combo.shape, rules.strength(combo)), combo)
    return list(cheapest.values())


def finishing_play(view: SeatView) -> Combo | None:
    return next((combo for combo in view.legal if combo.cards == view.hand), None)
