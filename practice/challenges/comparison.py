"""One player's session beside another's on the same cards, deal by deal."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from django.utils.translation import gettext as _

from practice.models import Challenge, Entry
from tables.engine import scoring
from tables.storage import records
from tables.templatetags.table_tags import signed_chips
from tables.web import labels

Deals = Sequence[records.Json]
AHEAD, LEVEL, BEHIND = "🟩", "🟨", "🟥"


class Row(NamedTuple):
    """A race to three wins may end sooner for one than for another, who then has no points for a deal."""

    number: int
    own: int | None
    par: int | None
    rival: int | None


def points_in(record: records.Json | None) -> int | None:
    return None if record is None else scoring.points(records.payments_in(record), 0)


def rows(own: Deals, par: Deals, rival: Deals) -> list[Row]:
    return [Row(number, *map(points_in, deals)) for number, deals in enumerate(zip_longest(own, par, rival), 1)]


def parting(one: records.Json, other: records.Json) -> int | None:
    """How many moves two records of a deal have in common. None where that is all of them."""
    moves = zip(one["moves"], other["moves"], strict=False)
    return next(
        (count for count, (a, b) in enumerate(moves) if (a["seat"], a["cards"]) != (b["seat"], b["cards"])), None
    )


def title_of(challenge: Challenge) -> str:
    if challenge.date is None:
        return _("A challenge")
    return _("Deals of %(day)s") % {"day": f"{challenge.date.day}/{challenge.date.month}/{challenge.date.year}"}


def to_share(site: str, challenge: Challenge, entry: Entry, deals: Sequence[Row], streak: int) -> str:
    """A few lines that give away no card."""
    lines = [f"{site} · {title_of(challenge)} · {labels.game_name(challenge.rules, challenge.scoring)}"]
    points = signed_chips(entry.points or 0)
    if challenge.par is None:
        return "\n".join([*lines, _("My points: %(points)s") % {"points": points}])
    lines.append(_("My points: %(points)s. Par: %(par)s.") % {"points": points, "par": signed_chips(challenge.par)})
    gaps = [deal.own - deal.par for deal in deals if deal.own is not None and deal.par is not None]
    marks = "".join(AHEAD if gap > 0 else BEHIND if gap < 0 else LEVEL for gap in gaps)
    return "\n".join([*lines, f"{marks} 🔥{streak}" if streak > 1 and challenge.date else marks])
