"""The pages of a table and of its deals."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from . import selectors, store, timing, wire
from .bots import levels
from .engine.combos import Kind
from .engine.rules import RuleSet
from .engine.session import WINS_NEEDED, Session
from .state import TableState
from .steps import Refusal


def table_or_404(table_id: str) -> TableState:
    try:
        return store.read(table_id.lower())
    except Refusal:
        raise Http404 from None


def rules_for_display(rules: RuleSet) -> dict[str, Any]:
    """Enough to sort cards and name combos. Only the server says what is legal."""
    runs = [shape.length for shape in rules.shapes if shape.kind == Kind.CONSECUTIVE_PAIRS]
    return {"suits": rules.suits, "pairRuns": runs, "passLocksOut": rules.pass_locks_out}


@require_safe
@ensure_csrf_cookie
def table(request: HttpRequest, table_id: str) -> HttpResponse:
    state = table_or_404(table_id)
    setup = {
        "state": wire.view(state, request.user.pk, timing.now_ms()),
        "rules": rules_for_display(state.rule_set),
        "turnMs": timing.pace().turn,
        "winsNeeded": WINS_NEEDED,
        "botsAllowed": settings.TIENLEN_PAID_BOTS or not state.stake,
    }
    # The template gets no state object, so it cannot show more than the view does.
    return render(request, "tables/table.html", {"table": setup["state"], "setup": setup, "level": levels.DEFAULT})


@require_safe
def deals(request: HttpRequest, table_id: str) -> HttpResponse:
    """A session's finished deals, and what each seat won or lost by them."""
    state = table_or_404(table_id)
    names = [player and player.name for player in state.seats]
    rows = [
        {
            "number": record["number"],
            "winner": names[record["winner"]],
            "nets": [Session((record["winner"],)).net(seat, state.stake) for seat, _ in state.players],
        }
        for record in selectors.records(state.id)
    ]
    return render(request, "tables/deals.html", {"table": wire.summary(state), "deals": rows})
