"""The `normal` bot: it splits its hand into combos, follows the rules page's five tips, and minds the penalties."""

from tables.engine.cards import Cards, lowest_rank
from tables.engine.combos import Combo
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from . import penalty_play
from .options import distinct_plays, finishing_play, unseen
from .split import burden, is_reserve, split

SHORT_HAND = 3  # cards: its holder may go out on the next lead
ENDGAME = 3  # combos left in the bot's own hand
# How much heavier an answer may leave the hand, in the units of `split.burden`.
CALM_SACRIFICE = 0.1
ENDGAME_SACRIFICE = 1.0


def choose(view: SeatView) -> Cards:
    if last := finishing_play(view):
        return last.cards
    if view.rules.scoring.penalty_factor and (urgent := penalty_play.urgent(view)):
        return urgent.cards
    if view.top is None:
        return _lead(view).cards
    return _follow(view) if view.legal else PASS


def _lead(view: SeatView) -> Combo:
    rules, plan = view.rules, split(view.rules, view.hand)
    if not view.moves:
        return _open(view)

    # With at most one combo that can be beaten, the others keep the lead until that one goes out last.
    sure = [combo for combo in plan if _holds_the_trick(view, combo)]
    if sure and len(sure) >= len(plan) - 1:
        return sure[0]

    # Watch for short hands: lead nothing that one could go out on, or else the hardest such combo to beat.
    short = {size for size in _rival_sizes(view) if size <= 2}
    safe = [combo for combo in plan if combo.cards.bit_count() not in short]
    if not safe:
        return max(plan, key=rules.strength)

    # Shed low cards early, and keep bombs and 2s for the end.
    return min(safe, key=lambda combo: (is_reserve(rules, combo), lowest_rank(combo.cards), -combo.cards.bit_count()))


def _open(view: SeatView) -> Combo:
    """Open with the weakest cards, in the combo that leaves the lightest hand."""
    weakest = lowest_rank(view.hand)
    plays = [combo for combo in distinct_plays(view) if lowest_rank(combo.cards) == weakest]
    return min(plays, key=lambda combo: burden(view.rules, view.hand ^ combo.cards))


def _follow(view: SeatView) -> Cards:
    rules, plays = view.rules, distinct_plays(view)
    for combo in plays:
        if rules.combo(view.hand ^ combo.cards) and _holds_the_trick(view, combo):
            return combo.cards

    # Watch for short hands: shut out a last card with the highest single.
    if min(_rival_sizes(view)) == 1 and plays[0].cards.bit_count() == 1:
        return max(plays, key=lambda combo: (combo.cards.bit_count(), rules.strength(combo))).cards

    # The lightest hand left sheds low singles first, and keeps straights and consecutive pairs together.
    best = min(plays, key=lambda combo: burden(rules, view.hand ^ combo.cards))
    if view.top_seat is not None and view.hand_sizes[view.top_seat] <= SHORT_HAND:
        return best.cards
    ending = len(split(rules, view.hand)) <= ENDGAME or min(_rival_sizes(view)) <= SHORT_HAND
    sacrifice = burden(rules, view.hand ^ best.cards) - burden(rules, view.hand)
    chops_a_two = view.top is not None and best.shape != view.top.shape and is_reserve(rules, view.top)
    return best.cards if chops_a_two or sacrifice <= (ENDGAME_SACRIFICE if ending else CALM_SACRIFICE) else PASS


def _rival_sizes(view: SeatView) -> list[int]:
    return [view.hand_sizes[seat] for seat in view.rivals]


def _holds_the_trick(view: SeatView, combo: Combo) -> bool:
    """No rival can hold a higher combo of this shape. Chops are too rare to plan for."""
    if combo.cards.bit_count() > max(_rival_sizes(view)):
        return True
    answer = next(view.rules.answers(unseen(view), combo), None)
    return answer is None or answer.shape != combo.shape
