"""Why a hint is what it is."""

from django.utils.translation import gettext_lazy as _

REASONS = {
    "goes_out": _("These are your last cards: play them and you are out."),
    "cannot_beat": _("Pass: nothing in your hand beats this."),
    "opens_low": _("Open with your lowest cards, as they will never beat anything."),
    "keeps_the_lead": _("No higher one of these can be played, so you should lead again and go out."),
    "hard_to_beat": _("Someone is about to go out, so lead what is hardest to beat."),
    "avoids_short_hand": _("Someone is about to go out, but not on this many cards."),
    "sheds_low": _("A lead is your chance to be rid of low cards."),
    "only_strong_left": _("You have only 2s and chops left, so lead the lowest."),
    "shuts_out": _("Someone has one card left, so play your highest to shut it out."),
    "stops_short_hand": _("That player is nearly out. Do not let them win the lead."),
    "takes_a_free_lead": _("That player is out, so beat it to fight for the lead."),
    "chops": _("Chop it: this is what you kept those cards for."),
    "spare_answer": _("This beats it, and leaves your hand no harder to play."),
    "worth_it_late": _("The deal is nearly over, so good cards are worth spending now."),
    "saves_strong": _("Pass: it would take strong cards that you will need later."),
    "saves_combo": _("Pass: beating it would break up a combo that you need."),
    "avoids_freezing": _("You have played nothing yet. Play now, or you may be frozen."),
    "sheds_penalty": _("Play this while you can: left in your hand, it costs points."),
    "spends_twos": _("You cannot finish on a 2, so play it while you still have other cards."),
    "or_whole": _("Or this, which breaks up none of your combos."),
    "or_breaking": _("Or this, though it breaks up a combo."),
    "or_passing": _("Or pass, and keep your cards for later."),
}
