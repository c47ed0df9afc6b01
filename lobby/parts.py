"""The lobby's parts that change: the markup of each, by its element's id."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import TypeAlias

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import mark_safe

from gatherings.selectors import tournaments
from tables import selectors
from tables.engine.games import GAMES
from tables.engine.session import STAKES, new_terms
from tables.engine.terms import SIZES
from tables.templatetags.table_tags import chips
from tables.web.stakes import way_on

from . import listing
from .choices import Choices, Filter
from .viewers import Viewer

Parts: TypeAlias = Mapping[str, str]


TOURNAMENTS_SHOWN = 3
BUY_INS = sorted(
    {stake * new_terms(game.scoring, size).buy_in for stake in STAKES for game in GAMES.values() for size in SIZES}
)


class Reading:
    """One look at the database. Whatever several visitors would see alike is read and drawn once."""

    def __init__(self) -> None:
        self._listing, self._tiers = cache(listing.read), cache(selectors.tiers)
        self._tournaments = cache(_tournaments)
        self._shared = cache(self._draw_shared)

    def shared(self, choices: Choices, viewer: Viewer) -> Parts:
        """Viewers who see the same markup get the same cached object. It holds nothing private to one of them."""
        listed = viewer.table and any(row.id == viewer.table for row in self._listing(choices.wanted).rows)
        means, own_table = _rounded_down(viewer.balance), viewer.table if listed else None
        return self._shared(choices.language, choices.game, choices.wanted, means, own_table, viewer.refill_due)

    def _draw_shared(
        self, language: str, game: str, wanted: Filter, means: int | None, own_table: str | None, refill_due: bool
    ) -> Parts:
        with translation.override(language):
            crowds = {f"crowd-{tier.stake}": _crowd(tier, language) for tier in self._tiers(GAMES[game])}
            tables = listing.draw(self._listing(wanted), means=means, own_table=own_table, refill_due=refill_due)
            return {**crowds, "tables": tables, "tournaments": self._tournaments(language)}


@lru_cache(maxsize=512)
def own(choices: Choices, viewer: Viewer, crowds: Sequence[str] = ("",) * len(STAKES)) -> Parts:
    """The parts that depend only on these arguments. A socket sends the crowds separately, as shared parts."""
    game, balance = GAMES[choices.game], viewer.balance
    tiers = [selectors.Tier(stake, stake * new_terms(game.scoring).buy_in, 0, 0) for stake in STAKES]
    missing = [0 if balance is None else max(0, tier.buy_in - balance) for tier in tiers]
    ways = [way_on(tier.buy_in, balance, refill_due=viewer.refill_due) for tier in tiers]
    affordable = [tier for tier, short in zip(tiers, missing, strict=True) if balance is not None and not short]
    context = {
        "game": game,
        "own_table": viewer.table,
        "refill": viewer.refill,
        "chosen": next((tier for tier in affordable if tier.stake == choices.stake), None),
        "tiers": list(zip(tiers, missing, ways, map(mark_safe, crowds), strict=True)),
    }
    with translation.override(choices.language):
        drawn = {name: render_to_string(f"lobby/{name}.html", context).strip() for name in ("notice", "tiers")}
        return drawn if balance is None else drawn | {"balance": chips(balance)}


def _rounded_down(balance: int | None) -> int | None:
    """To the dearest buy-in that it covers, so that players who can afford the same tables share one list."""
    return None if balance is None else BUY_INS[bisect_right(BUY_INS, balance) - 1]


def _tournaments(language: str) -> str:
    return render_to_string("gatherings/listed.html", {"listed": tournaments()[:TOURNAMENTS_SHOWN]}).strip()


@lru_cache(maxsize=256)
def _crowd(tier: selectors.Tier, language: str) -> str:
    return " ".join(render_to_string("lobby/crowd.html", {"tier": tier}).split())
