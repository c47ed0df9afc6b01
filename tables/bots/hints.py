"""The sensible moves of a position, for a hint to step through."""

from tables.engine.combos import Combo
from tables.engine.deal import PASS
from tables.engine.rules import RuleSet
from tables.engine.view import SeatView

from . import normal
from .advice import Advice
from .options import distinct_plays, suits_that_matter
from .split import burden, split

MOST = 5
SACRIFICE = 1.0  # how much heavier than the best play a sensible one may leave the hand


def sensible(view: SeatView) -> list[Advice]:
    """`normal`'s move, then other plays that leave a light hand, and last a pass."""
    first = normal.advise(view)
    if first.reason in ("goes_out", "cannot_beat"):
        return [first]
    plan = split(view.rules, view.hand)
    planned = [combo for combo in plan if combo in view.legal]
    left = {combo: burden(view.rules, view.hand ^ combo.cards) for combo in (*planned, *distinct_plays(view))}
    # Of plays that differ only in suits that do not matter, one is enough.
    seen = {_idea(view.rules, combo) for combo in view.legal if combo.cards == first.cards}
    others = []
    for combo in sorted(left, key=lambda combo: (combo not in planned, left[combo])):
        if _idea(view.rules, combo) not in seen and (combo in planned or left[combo] <= min(left.values()) + SACRIFICE):
            seen.add(_idea(view.rules, combo))
            others.append(Advice(combo.cards, "or_breaking" if _breaks(combo, plan) else "or_whole"))
    passing = [Advice(PASS, "or_passing")] if view.top and first.cards else []
    return [first, *others[: MOST - 1 - len(passing)], *passing]


def _idea(rules: RuleSet, combo: Combo) -> object:
    return combo.shape, combo.rank, suits_that_matter(rules, combo)


def _breaks(play: Combo, plan: list[Combo]) -> bool:
    return any(combo.cards & play.cards and combo.cards & ~play.cards for combo in plan)
