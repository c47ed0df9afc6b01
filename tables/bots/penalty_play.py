"""The answers that penalties call for, ahead of `normal`'s plan for its hand."""

from tables.engine import penalties
from tables.engine.cards import HAND_SIZE, Cards
from tables.engine.combos import Combo
from tables.engine.view import SeatView

from .advice import Advice
from .options import distinct_plays
from .split import burden

# Cards in a rival's hand, at or below which it is time...
THAW_AT = 9  # to play anything rather than freeze
SHED_AT = 10  # to answer with 2s, where the deal stops at the first empty hand
SHED_BY_SUIT_AT = 2  # the same, where plays follow suit and a 2 is often the only way to the lead
SHED_LAST_AT = 4  # the same, where only the last seat is left with cards


def urgent(view: SeatView) -> Advice | None:
    """For a seat that can beat the table."""
    plays, sizes = distinct_plays(view), [view.hand_sizes[seat] for seat in view.rivals]

    def lightest(choice: list[Combo]) -> Cards:
        return min(choice, key=lambda combo: burden(view.rules, view.hand ^ combo.cards)).cards

    dear = [combo for combo in plays if penalties.worth(combo)]
    chops = [combo for combo in dear if combo.shape in penalties.WORTH_OF_A_CHOP]
    if chops and view.top_seat not in view.out:
        return Advice(lightest(chops), "chops")
    if view.hand.bit_count() == HAND_SIZE and min(sizes) <= THAW_AT:
        return Advice(lightest(plays), "avoids_freezing")
    shed_at = SHED_BY_SUIT_AT if view.rules.follow_suit else SHED_AT
    if dear and (max(sizes) <= SHED_LAST_AT if view.rules.scoring.plays_on else min(sizes) <= shed_at):
        return Advice(max(dear, key=penalties.worth).cards, "sheds_penalty")
    return None
