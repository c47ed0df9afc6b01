"""Games, terms and payments in a player's words."""

from typing import NamedTuple

from django.utils.formats import get_format, number_format
from django.utils.translation import gettext, ngettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from tables.engine.games import game_of
from tables.engine.rules import RULE_SETS, RuleSet
from tables.engine.scoring import Payments
from tables.engine.terms import Terms

RULE_NAMES = {"standard": _("Standard"), "southern": _("Southern"), "northern": _("Northern")}
RULE_GISTS = {
    "standard": _("♠ is highest. You may play again after a pass."),
    "southern": _("♥ is highest, with chops and instant wins."),
    "northern": _("A play must follow suit, unless it is of 2s. Four of a kind chops a 2."),
}
GISTS_WITHOUT_INSTANT_WINS = {"southern": _("♥ is highest, with chops.")}
SCORING_NAMES = {"winner": _("Winner takes all"), "places": _("For places"), "cards": _("By cards")}
GAME_NAMES = {
    "standard": _("Standard"),
    "southern": _("Southern winner"),
    "places": _("Southern places"),
    "cards": _("Southern by cards"),
    "northern": _("Northern winner"),
    "northern_places": _("Northern places"),
    "northern_cards": _("Northern by cards"),
}
GAME_GISTS = {
    "standard": _("♠ is highest. First out wins."),
    "southern": _("♥ is highest, with chops. First out takes all."),
    "places": _("Play on for every place, with penalties."),
    "cards": _("Pay for each card left, with penalties."),
    "northern": _("Follow suit. First out takes all."),
    "northern_places": _("Follow suit. Play on for every place, with penalties."),
    "northern_cards": _("Follow suit. Pay for each card left, with penalties."),
}
HOUSE_RULES = {
    "instant_wins": _("Instant wins"),
    "winner_leads": _("The winner leads the next deal"),
    "pass_locks_out": _("A pass lasts the whole trick"),
    "penalties": _("Penalties"),
    "finish_on_two": _("You may finish on a 2"),
    "suited_straights": _("A one-suit straight needs another to beat it"),
}
# What a table's terms say of a house rule that is on, or off.
HOUSE_NOTES = {
    ("instant_wins", False): _("No instant wins."),
    ("winner_leads", False): _("Every deal opens with the lowest card."),
    ("pass_locks_out", False): _("After a pass you may play again in the same trick."),
    ("penalties", False): _("No penalties for chops, frozen hands or leftovers."),
    ("finish_on_two", False): _("You cannot finish on a 2."),
    ("finish_on_two", True): _("You may finish on a 2."),
    ("suited_straights", True): _("Only a straight of one suit beats a straight of one suit."),
}
LEVELS = {"easy": _("Easy bots"), "normal": _("Normal bots"), "expert": _("Expert bots")}
PAYMENT_KINDS = {
    "deal": pgettext_lazy("payment", "Deal lost"),
    "place": pgettext_lazy("payment", "Place"),
    "cards": pgettext_lazy("payment", "Cards left"),
    "chop": pgettext_lazy("payment", "Chop"),
    "frozen": pgettext_lazy("payment", "Frozen"),
    "leftovers": pgettext_lazy("payment", "Leftovers"),
    "instant_win": pgettext_lazy("payment", "Instant win"),
}
_PLACES = (pgettext_lazy("place", "First"), pgettext_lazy("place", "Second"), pgettext_lazy("place", "Third"))


class PaymentLine(NamedTuple):
    payer: str
    payee: str
    why: str
    amount: int  # chips at a paid table, and points at a free one


def chips(amount: int) -> str:
    return f"{amount:,}".replace(",", get_format("THOUSAND_SEPARATOR")).replace("-", "−")


def game_name(rules: str, scoring: str) -> str:
    return str(GAME_NAMES[game_of(rules, scoring).name])


def place_names(size: int) -> list[str]:
    return [*map(str, _PLACES[: size - 1]), str(pgettext_lazy("place", "Last"))]


def payment_lines(paid: Payments, names: list[str], stake: int) -> list[PaymentLine]:
    return [
        PaymentLine(names[payer], names[payee], str(PAYMENT_KINDS[kind]), points * (stake or 1))
        for payer, payee, points, kind in paid
    ]


def house_rules_of(rules: RuleSet) -> dict[str, bool]:
    """Those that make a difference to a game, and whether each is on."""
    flags = rules.house.flags()
    return {name: flags[name] for name in rules.house_rules if name != "penalties" or rules.scoring.by_points}


def house_notes(rules: RuleSet) -> list[str]:
    """Those that are not as usual. A ban on finishing on a 2 is always told, as it refuses plays that look legal."""
    usual = RULE_SETS[rules.name].house.flags().items() - {("finish_on_two", False)}
    return [str(HOUSE_NOTES[flag]) for flag in house_rules_of(rules).items() if flag not in usual]


def pace_of(terms: Terms, turn_ms: int) -> str:
    """The size, length and clock, in a line."""
    length = (
        ngettext("%(count)s deal", "%(count)s deals", terms.length)
        if terms.by_points
        else ngettext("first to %(count)s win", "first to %(count)s wins", terms.length)
    )
    timed = gettext("%(size)s players, %(length)s, %(seconds)s seconds a turn.")
    return (timed if terms.timed else gettext("%(size)s players, %(length)s, no turn clock.")) % {
        "size": terms.size,
        "length": length % {"count": terms.length},
        "seconds": number_format(turn_ms // 1000 if turn_ms % 1000 == 0 else turn_ms / 1000),
    }


def terms_in_brief(rules_name: str, terms: Terms, *, turn_ms: int) -> list[str]:
    """What someone about to sit most needs to know."""
    rules = RULE_SETS[rules_name].under(terms)
    gist = [str(GAME_GISTS[game_of(rules_name, terms.scoring).name])] if rules.house.penalties else []
    return [*gist, pace_of(terms, turn_ms), *house_notes(rules)]


def terms_in_words(rules_name: str, terms: Terms, *, turn_ms: int, stake: int | None = None) -> list[str]:
    """With no stake given, nothing is said of chips."""
    rules = RULE_SETS[rules_name].under(terms)
    gist = (RULE_GISTS if rules.instant_wins else RULE_GISTS | GISTS_WITHOUT_INSTANT_WINS)[rules_name]
    lines = [pace_of(terms, turn_ms), str(gist), *_scoring_in_words(rules, terms.size), *house_notes(rules)]
    if stake is not None:
        lines.append(gettext("If everyone is away when a deal is due, the session ends."))
    if not stake:
        return lines if stake is None else [*lines, gettext("No chips are at stake.")]
    amounts = {"stake": chips(stake), "buy_in": chips(stake * terms.buy_in)}
    lines.append(
        gettext("A point is worth %(stake)s chips. The buy-in, %(buy_in)s, is the most that you can lose.") % amounts
    )
    return lines + [gettext("The session ends early if a seat has nothing left.")] * terms.by_points


def _scoring_in_words(rules: RuleSet, size: int) -> list[str]:
    scoring, lines = rules.scoring, []
    if scoring.a_seat:
        lines.append(gettext("The first out wins the deal, and a point from each other seat."))
    if scoring.a_card:
        lines.append(gettext("The first out wins the deal, and a point for each card that the others hold."))
    names = place_names(size)
    for rank, points in enumerate(scoring.by_place[: size // 2]):
        pair = {"payer": names[-1 - rank], "payee": names[rank], "count": points}
        lines.append(
            ngettext("%(payer)s pays %(payee)s %(count)s point.", "%(payer)s pays %(payee)s %(count)s points.", points)
            % pair
        )
    if scoring.penalty_factor:
        lines.append(
            gettext("Being chopped, or left with 2s or chops, costs points. A frozen hand pays %(count)s.")
            % {"count": scoring.frozen}
        )
    return lines
