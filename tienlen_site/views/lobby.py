import hashlib
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from pydantic import ValidationError

from accounts.access import registered, signed_in
from tables import selectors
from tables.engine.session import STAKES, buy_in
from tables.schemas import TableFilter
from tables.state import decode

from .. import players

TABLES_SHOWN = 30


@require_safe
@ensure_csrf_cookie
def lobby(request: HttpRequest) -> HttpResponse:
    """The page, or for htmx only its live parts, and nothing when the page already shows the same."""
    context = _context(request)
    parts = {name: render_to_string(f"lobby/{name}.html", context, request) for name in ("notice", "tiers", "tables")}
    digest = hashlib.sha256("".join(parts.values()).encode()).hexdigest()[:16]
    context |= {"parts": {name: mark_safe(html) for name, html in parts.items()}, "digest": digest}
    if "HX-Request" not in request.headers:
        return render(request, "lobby/page.html", context)
    if request.GET.get("digest") == digest:
        return HttpResponse(status=204)
    return render(request, "lobby/update.html", context)


def _context(request: HttpRequest) -> dict[str, Any]:
    try:
        wanted = TableFilter.model_validate(request.GET.dict())
    except ValidationError:
        wanted = TableFilter.model_validate({})
    player, standing = registered(request), selectors.standing(signed_in(request))
    tables = selectors.open_tables(stake=wanted.stake, status=wanted.status, rules=wanted.rules)

    def missing(stake: int) -> int:
        return max(0, buy_in(stake) - standing.balance) if player else 0

    states = map(decode, tables.values_list("state", flat=True)[:TABLES_SHOWN])
    return {
        "wanted": wanted,
        "stakes": [(stake, buy_in(stake)) for stake in STAKES],
        "player": player,
        "standing": standing,
        "may_refill": player and players.may_refill(player, standing),
        "tiers": [(tier, missing(tier.stake)) for tier in selectors.tiers()],
        "tables": [(state, buy_in(state.stake), missing(state.stake)) for state in states],
        "more_tables": max(0, tables.count() - TABLES_SHOWN),
    }
