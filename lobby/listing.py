"""The list of open tables. Each row is drawn once for all who see it, and is one line of markup."""

from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from tables import selectors, timing
from tables.state import TableState
from tables.storage import store
from tables.web.stakes import way_on

from .choices import Filter

TABLES_SHOWN = 30
LONG_LIST = 6  # from this many rows, filters are of use


class Sitter(NamedTuple):
    name: str
    program: bool
    rating: int | None
    provisional: bool


class Row(NamedTuple):
    id: str
    sitters: tuple[Sitter, ...]
    rules: str
    scoring: str
    size: int
    stake: int
    buy_in: int
    has_seat: bool


class Listing(NamedTuple):
    rows: list[Row]
    more: int
    any_playing: bool
    is_filtered: bool


def read(wanted: Filter) -> Listing:
    tables = selectors.open_tables(**wanted._asdict())
    stored = tables.values_list("state", flat=True)[:TABLES_SHOWN]
    states, now = list(store.readable(stored)), timing.now_ms()
    more = tables.count() - TABLES_SHOWN if len(stored) == TABLES_SHOWN else 0
    playing = any(state.status == "playing" for state in states)
    return Listing([_row(state, now) for state in states], max(0, more), playing, wanted != Filter())


def draw(listing: Listing, *, means: int | None, own_table: str | None, refill_due: bool = False) -> str:
    """`means` is None for someone with no account."""
    language = get_language()
    rows = "\n".join(_draw_row(row, _offer(row, means, own_table, refill_due), language) for row in listing.rows)
    context = {"rows": mark_safe(rows), "more_tables": listing.more, "is_long": len(listing.rows) >= LONG_LIST}
    context |= {"any_playing": listing.any_playing, "is_filtered": listing.is_filtered}
    return render_to_string("lobby/tables.html", context).strip()


def _row(state: TableState, now: int) -> Row:
    rated = state.counts_for_boards if state.status == "waiting" else state.rated
    sitters = tuple(
        Sitter(each.name, each.program, each.rating if rated else None, each.provisional) for _, each in state.players
    )
    scoring, size = state.terms.scoring, state.terms.size
    return Row(state.id, sitters, state.rules, scoring, size, state.stake, state.buy_in, state.has_seat_for(None, now))


def _offer(row: Row, means: int | None, own_table: str | None, refill_due: bool) -> str:
    if row.id == own_table:
        return "return"
    return (way_on(row.buy_in, means, refill_due=refill_due) or "sit") if row.has_seat else "watch"


@lru_cache(maxsize=2_048)
def _draw_row(row: Row, offer: str, language: str) -> str:
    return " ".join(render_to_string("lobby/row.html", {"table": row, "offer": offer}).split())
