"""Where nobody may finish on a 2, `normal` spends its 2s while it still has other combos to follow them."""

from tables.engine.cards import TWO, TWOS
from tables.engine.view import SeatView

from .advice import Advice
from .split import split

# Combos beyond one for each 2. With no more than that, a 2 is played at the first chance.
SPARE_COMBOS = 1


def urgent(view: SeatView) -> Advice | None:
    rules, twos = view.rules, view.hand & TWOS
    if rules.house.finish_on_two or not twos:
        return None
    others = len(split(rules, view.hand ^ twos))
    plays = [combo for combo in view.legal if combo.rank == TWO]
    if not plays:
        return None
    if view.top is None:
        # The last other combo cannot be played before them, and together they are hardest to beat.
        return Advice(max(combo.cards for combo in plays), "spends_twos") if others == 1 else None
    if others > twos.bit_count() + SPARE_COMBOS:
        return None
    return Advice(min(plays, key=lambda combo: (combo.cards.bit_count(), rules.strength(combo))).cards, "spends_twos")
