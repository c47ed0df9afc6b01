"""Template filters and tags for cards, chips and rule sets."""

from datetime import datetime

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from tables.web import labels
from tables.web.reactions import REACTIONS

register = template.Library()

RANK_NAMES = {"T": "10", "J": _("Jack"), "Q": _("Queen"), "K": _("King"), "A": _("Ace")}
SUIT_NAMES = {"S": _("spades"), "C": _("clubs"), "D": _("diamonds"), "H": _("hearts")}

chips = register.filter(labels.chips)
game_name = register.filter(labels.game_name)


@register.filter
def signed_chips(amount: int) -> str:
    return f"+{chips(amount)}" if amount > 0 else chips(amount)


@register.filter
def stake_name(stake: int) -> str:
    return chips(stake) if stake else str(_("Free"))


@register.filter
def local_time(moment: datetime) -> SafeString:
    """In UTC, until site.js rewrites it in the reader's own time."""
    return format_html('<time datetime="{}">{} UTC</time>', moment.isoformat(), f"{moment:%Y-%m-%d %H:%M}")


@register.filter
def rules_name(rules: str) -> str:
    return str(labels.RULE_NAMES[rules])


@register.filter
def scoring_name(scoring: str) -> str:
    return str(labels.SCORING_NAMES[scoring])


@register.filter
def level_name(level: str) -> str:
    return str(labels.LEVELS[level])


@register.simple_tag
def rule_sets() -> list[str]:
    return list(labels.RULE_NAMES)


@register.simple_tag
def reactions() -> list[tuple[str, str, str]]:
    return [(drawing, line, str(_(line))) for drawing, line in REACTIONS.items()]


@register.simple_tag
def cards(names: str | list[str]) -> SafeString:
    """Pictures of cards, in the markup that the table's cards.js makes too."""
    faces = map(_face, names.split() if isinstance(names, str) else names)
    markup = '<span class="card" role="img" data-rank="{}" data-suit="{}" aria-label="{}"><b>{}</b></span>'
    return format_html('<span class="cards">{}</span>', format_html_join("", markup, faces))


def _face(card: str) -> tuple[str, str, str, str]:
    rank, suit = card[0], card[1]
    spoken = _("%(rank)s of %(suit)s") % {"rank": RANK_NAMES.get(rank, rank), "suit": SUIT_NAMES[suit]}
    return rank, suit, spoken, "10" if rank == "T" else rank
