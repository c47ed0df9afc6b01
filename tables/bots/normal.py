"""The `normal` bot: it splits its hand into combos, follows the rules page's five tips, and minds the penalties."""

from tables.engine.cards import Cards, lowest_rank
from tables.engine.combos import Combo
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from . import penalty_play, twos_play
from .advice import Advice
from .options import distinct_plays, finishing_play, unseen
from .split import burden, is_reserve, split

SHORT_HAND = 3  # cards: its holder may go out on the next lead
ENDGAME = 3  # combos left in the bot's own hand
# How much heavier an answer may leave the hand, in the units of `split.burden`.
CALM_SACRIFICE = 0.1
CALM_SACRIFICE_BY_SUIT = 0.3  # where plays follow suit, the next chance to answer is further off
ENDGAME_SACRIFICE = 1.0


def choose(view: SeatView) -> Cards:
    return advise(view).cards


def advise(view: SeatView) -> Advice:
    if last := finishing_play(view):
        return Advice(last.cards, "goes_out")
    if view.top is None:
        return twos_play.urgent(view) or _lead(view)
    if not view.legal:
        return Advice(PASS, "cannot_beat")
    for_penalties = penalty_play.urgent(view) if view.rules.scoring.penalty_factor else None
    return for_penalties or twos_play.urgent(view) or _follow(view)


def _lead(view: SeatView) -> Advice:
    rules, plan = view.rules, split(view.rules, view.hand)
    if not view.moves:
        return Advice(_open(view).cards, "opens_low")

    # With at most one combo that can be beaten, the others keep the lead until that one goes out last.
    sure = [combo for combo in plan if _holds_the_trick(view, combo)]
    if sure and len(sure) >= len(plan) - 1:
        return Advice(sure[0].cards, "keeps_the_lead")

    # Watch for short hands: lead nothing that one could go out on, or else the hardest such combo to beat.
    short = {size for size in _rival_sizes(view) if size <= 2}
    safe = [combo for combo in plan if combo.cards.bit_count() not in short]
    if not safe:
        return Advice(max(plan, key=rules.strength).cards, "hard_to_beat")

    # Shed low cards early, and keep bombs and 2s for the end.
    def lateness(combo: Combo) -> tuple[bool, int, int]:
        return is_reserve(rules, combo), lowest_rank(combo.cards), -combo.cards.bit_count()

    first = min(safe, key=lateness)
    if first != min(plan, key=lateness):
        return Advice(first.cards, "avoids_short_hand")
    return Advice(first.cards, "only_strong_left" if is_reserve(rules, first) else "sheds_low")


def _open(view: SeatView) -> Combo:
    """Open with the weakest cards, in the combo that leaves the lightest hand."""
    weakest = lowest_rank(view.hand)
    plays = [combo for combo in distinct_plays(view) if lowest_rank(combo.cards) == weakest]
    return min(plays, key=lambda combo: burden(view.rules, view.hand ^ combo.cards))


def _follow(view: SeatView) -> Advice:
    rules, plays = view.rules, distinct_plays(view)
    for combo in plays:
        if rules.combo(view.hand ^ combo.cards) and _holds_the_trick(view, combo):
            return Advice(combo.cards, "keeps_the_lead")

    # Watch for short hands: shut out a last card with the highest single.
    if min(_rival_sizes(view)) == 1 and plays[0].cards.bit_count() == 1:
        highest = max(plays, key=lambda combo: (combo.cards.bit_count(), rules.strength(combo)))
        return Advice(highest.cards, "shuts_out")

    # The lightest hand left sheds low singles first, and keeps straights and consecutive pairs together.
    best = min(plays, key=lambda combo: burden(rules, view.hand ^ combo.cards))
    if view.top_seat is not None and view.hand_sizes[view.top_seat] <= SHORT_HAND:
        return Advice(best.cards, "takes_a_free_lead" if view.top_seat in view.out else "stops_short_hand")
    ending = len(split(rules, view.hand)) <= ENDGAME or min(_rival_sizes(view)) <= SHORT_HAND
    sacrifice = burden(rules, view.hand ^ best.cards) - burden(rules, view.hand)
    chops_a_two = view.top is not None and best.shape != view.top.shape and is_reserve(rules, view.top)
    if chops_a_two:
        return Advice(best.cards, "chops")
    if sacrifice <= (CALM_SACRIFICE_BY_SUIT if rules.follow_suit else CALM_SACRIFICE):
        return Advice(best.cards, "spare_answer")
    if ending and sacrifice <= ENDGAME_SACRIFICE:
        return Advice(best.cards, "worth_it_late")
    breaks_one = any(
        0 < (combo.cards & best.cards).bit_count() < combo.cards.bit_count() for combo in split(rules, view.hand)
    )
    return Advice(PASS, "saves_combo" if breaks_one and not is_reserve(rules, best) else "saves_strong")


def _rival_sizes(view: SeatView) -> list[int]:
    return [view.hand_sizes[seat] for seat in view.rivals]


def _holds_the_trick(view: SeatView, combo: Combo) -> bool:
    """No rival can hold a higher combo of this shape. Chops are too rare to plan for."""
    if combo.cards.bit_count() > max(_rival_sizes(view)):
        return True
    answer = next(view.rules.answers(unseen(view), combo), None)
    return answer is None or answer.shape != combo.shape
