"""Each lesson's moves, starting with seat 0. A move that has text is the learner's, and the text is shown first."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from tables.engine.games import GAMES, Game

PASS = ""


class Script(NamedTuple):
    game: Game
    moves: tuple[str | tuple[str, StrOrPromise], ...]  # once they run out, the baseline plays on
    closing_words: StrOrPromise


_OPENING = ("3S", _("Be first to play all your cards. Whoever has 3♠ starts: tap it, then press Play."))

STANDARD = Script(
    GAMES["standard"],
    (
        *(_OPENING, "5H", "7H", "9H"),
        ("9S", _("Beat a card with a higher one. Between equal ranks the suit decides, and ♠ is highest.")),
        *("KH", PASS, "AH"),
        ("2S", _("The 2 is the highest rank, even above the ace. Play yours.")),
        *(PASS, PASS, PASS),
        ("JH JD", _("Everyone passed, so you lead anything you like. Lead a pair: only a higher pair beats it.")),
        *("KD KC", PASS, PASS),
        (PASS, _("You may always pass, unless you lead. Your queens are worth more together, so press Pass.")),
        *("2H", PASS, PASS),
        ("QS QC QD QH", _("Four of a kind is a bomb. It beats any other kind of combo, even a 2.")),
        *(PASS, PASS, PASS),
        ("4H 5D 6C 7S", _("Three or more ranks in a row are a straight. Lead yours, and you are out.")),
    ),
    _("That is the game. At a real table each turn has a clock, and three deals won take the session."),
)


def _southern(game: str, *, chop: StrOrPromise, going_out: StrOrPromise, closing_words: StrOrPromise) -> Script:
    """The same cards teach each way to score."""
    moves = (
        *(_OPENING, "5D", "7S", "9D"),
        ("9H", _("Beat a card with a higher one. Between equal ranks the suit decides, and ♥ is highest.")),
        *("KS", PASS, PASS),
        (PASS, _("Keep your high cards together, and press Pass. You are then out until this trick is over.")),
        *("JC JD", PASS, PASS),
        ("JS JH", _("A pair needs a higher pair. The top card decides, so your J♥ beats their J♦.")),
        "QC QD",
        (PASS, _("Nothing of yours beats these, so pass. The last to play then leads anything.")),
        *("2D", PASS, PASS),
        ("4S 4C 5S 5C 6S 6C", chop),
        PASS,
        ("QS KH AD", going_out),
    )
    return Script(GAMES[game], moves, closing_words)


_PAID_CHOP = _("The 2 is the highest card, but three pairs in a row chop it, and its player pays you.")
_PENALTIES = _(
    "That is the game. At a real table each turn has a clock, and a 2 that is left in your hand costs points."
)

WINNER = _southern(
    "southern",
    chop=_("The 2 is the highest card, but three pairs in a row chop it."),
    going_out=_("Ranks in a row are a straight. Lead yours to go out first, and win the deal."),
    closing_words=STANDARD.closing_words,
)
PLACES = _southern(
    "places",
    chop=_PAID_CHOP,
    going_out=_("Ranks in a row are a straight. Lead yours to go out first. The others play on for places."),
    closing_words=_PENALTIES,
)
CARDS = _southern(
    "cards",
    chop=_PAID_CHOP,
    going_out=_("Ranks in a row are a straight. Lead yours to go out first. The others pay for each card left."),
    closing_words=_PENALTIES,
)


def _northern(game: str, *, chop: StrOrPromise, going_out: StrOrPromise, closing_words: StrOrPromise) -> Script:
    moves = (
        *(_OPENING, "5S", "7S", "8S"),
        ("9S", _("A play must follow suit. Spades were led, so beat this with a higher spade.")),
        *("KS", PASS, PASS),
        ("2C", _("You have no higher spade, but a 2 need not follow suit. Play your 2♣.")),
        "2D",
        ("QS QC QD QH", chop),
        PASS,
        ("JD JH", _("Everyone passed, so you lead. A pair must be of one colour: lead your red jacks.")),
        *("KD KH", PASS, PASS),
        (PASS, _("Only a higher red pair or two 2s would beat these, so pass. You are then out of this trick.")),
        *("4D", "9D", "AD"),
        ("2H", _("Nobody may finish on a 2, so play yours while you still have other cards.")),
        *(PASS, PASS, PASS),
        ("4C 5C 6C", going_out),
    )
    return Script(GAMES[game], moves, closing_words)


_PAID_FOUR = _("A higher 2 beat yours, but four of a kind chops a single 2, and its player pays you.")
_NORTHERN_PENALTIES = _(
    "That is the game. At a real table each turn has a clock, and a 2 that you are left with costs points."
)

NORTHERN_WINNER = _northern(
    "northern",
    chop=_("A higher 2 beat yours, but four of a kind chops a single 2."),
    going_out=_("Ranks in a row in one suit are a straight. Lead yours to go out first, and win the deal."),
    closing_words=STANDARD.closing_words,
)
NORTHERN_PLACES = _northern(
    "northern_places",
    chop=_PAID_FOUR,
    going_out=_("Ranks in a row in one suit are a straight. Lead yours to go out. The others play on for places."),
    closing_words=_NORTHERN_PENALTIES,
)
NORTHERN_CARDS = _northern(
    "northern_cards",
    chop=_PAID_FOUR,
    going_out=_("Ranks in a row in one suit are a straight. Lead yours to go out. The others pay for each card left."),
    closing_words=_NORTHERN_PENALTIES,
)

_SCRIPTS = {
    script.game.name: script
    for script in (STANDARD, WINNER, PLACES, CARDS, NORTHERN_WINNER, NORTHERN_PLACES, NORTHERN_CARDS)
}


def script_for(game: Game) -> Script:
    """A game that has no lesson of its own is taught the standard one, which the others build on."""
    return _SCRIPTS.get(game.name, STANDARD)
