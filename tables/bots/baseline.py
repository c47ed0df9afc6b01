"""The `easy` bot, the stand-in for away seats and the yardstick for other bots. Its play must never change."""

from tables.engine.cards import Cards, each, lowest_rank, of_rank
from tables.engine.combos import Combo
from tables.engine.deal import PASS
from tables.engine.view import SeatView


def choose(view: SeatView) -> Cards:
    rules = view.rules

    def suits_spent(combo: Combo) -> int:
        return sum(map(rules.power, each(combo.cards)))

    if view.top is None:
        lowest = of_rank(view.hand, min(lowest_rank(combo.cards) for combo in view.legal))
        leads = (combo for combo in view.legal if combo.cards & lowest)
        return min(leads, key=lambda combo: (-combo.cards.bit_count(), combo.shape.kind, suits_spent(combo))).cards
    if not view.legal:
        return PASS
    shapes = (view.top.shape, *rules.chops(view.top))
    return min(
        view.legal, key=lambda combo: (shapes.index(combo.shape), rules.strength(combo), suits_spent(combo))
    ).cards
