"""What a review says of a move. No sentence names the better cards, which the player may want to find."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from tables.bots.faults import Fault
from tables.engine.cards import names_of

from .refusals import card_sign

SENTENCES = {
    "could_go_out": _("You could have played all your cards, and gone out."),
    "forced_win": _("You had a forced win: with two seats left, the cards that you had not seen were all in one hand."),
    "let_out": _("%(name)s went out on it with %(cards)s, which would not have beaten the better play."),
    "gave_the_lead": _("Your pass left %(name)s the lead, and they went out with their next play."),
    "risked_freezing": _("You had played no card yet, so passing risked being frozen, which costs %(points)s points."),
    "risked_leftovers": _("It kept a penalty of %(points)s in your hand, when %(name)s was down to %(count)s."),
    "fed_short_hand": _("You led just as many cards as %(name)s had left."),
    "broke_up": _("It broke up %(cards)s."),
    "missed_the_lead": _("You had a play that no unseen card could beat, and it would have won you the lead."),
    "spent_a_two": _("It spent a 2 that you could have kept."),
    "overpaid": _("Lower cards would have beaten it too."),
    "passed_a_spare": _("You passed, but could have played without breaking up any combo."),
    "shed_fewer": _("Another lead would have shed more cards at once."),
    "led_high": _("A lead is the time to shed low cards, and you had lower ones to lead."),
}


def in_words(fault: Fault, names: Sequence[str]) -> str:
    facts = {"count": fault.held, "points": fault.points, "cards": " ".join(map(card_sign, names_of(fault.cards)))}
    return str(SENTENCES[fault.kind]) % (facts | {"name": "" if fault.seat is None else names[fault.seat]})
