import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from django.contrib import messages
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from pydantic import ValidationError

from accounts.access import registered, signed_in, suspended
from tables import selectors
from tables.clock import timing
from tables.engine.games import GAMES, Game
from tables.engine.session import STAKES
from tables.lobby import offer, refills, regulars
from tables.storage import store
from tables.web.game_choice import chosen_game
from tables.web.schemas import TableFilter
from tables.web.template_tags import chips

Value = TypeVar("Value")

TABLES_SHOWN = 30

# Every open lobby polls, so those that would see the same share one reading.
SHARED_SECONDS = 1


@require_safe
@ensure_csrf_cookie
def lobby(request: HttpRequest, more_parts: Sequence[Callable[..., dict[str, str]]] = ()) -> HttpResponse:
    """The page, or for htmx only its live parts, and nothing when the page already shows the same.

    Each of `more_parts` is given the request and `fresh`, and gives markup by its element's id.
    """
    wanted, is_poll = _filter(request), "HX-Request" in request.headers
    player = registered(request)
    shown_to = str(player.pk if player else "")
    if is_poll and request.GET.get("player", shown_to) != shown_to:
        return _reload(request)
    parts = _live_parts(request, wanted, fresh=not is_poll)
    for more in more_parts:
        parts |= more(request, fresh=not is_poll)
    digest = hashlib.sha256("".join(parts.values()).encode()).hexdigest()[:16]
    context: dict[str, Any] = {"parts": {name: mark_safe(html) for name, html in parts.items()}, "digest": digest}
    if not is_poll:
        return render(
            request, "lobby/page.html", context | _fixed_parts(request) | {"wanted": wanted, "player": player}
        )
    if request.GET.get("digest") == digest:
        return HttpResponse(status=204)
    return HttpResponse(render_to_string("lobby/update.html", context))


def _fixed_parts(request: HttpRequest) -> dict[str, Any]:
    return offer.for_a_form() | {
        "game": chosen_game(request, "chosen"),
        "listed_game": _listed_game(request),
        "stakes": STAKES,
        "regular": regulars.about(signed_in(request)),
    }


def _reload(request: HttpRequest) -> HttpResponse:
    """The sign-in has changed since the page was opened, and so has its header."""
    if not registered(request) and not suspended(request):
        messages.warning(request, _("You have been signed out. Sign in again to play with your chips."))
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})


def _chosen_tier(request: HttpRequest, tiers: list[tuple[selectors.Tier, int]]) -> selectors.Tier | None:
    """The stake that a player picked before they signed up, if they can sit at it."""
    chosen = request.GET.get("play") if registered(request) else None
    return next((tier for tier, missing in tiers if str(tier.stake) == chosen and not missing), None)


def _listed_game(request: HttpRequest) -> Game | None:
    return GAMES.get(request.GET.get("game", "").strip().lower())


def _filter(request: HttpRequest) -> TableFilter:
    game = _listed_game(request)
    of_game = {"size": "any", **({"rules": game.rules, "scoring": game.scoring} if game else {"scoring": "any"})}
    try:
        return TableFilter.model_validate(request.GET.dict() | of_game)
    except ValidationError:
        return TableFilter.model_validate(of_game)


def _live_parts(request: HttpRequest, wanted: TableFilter, *, fresh: bool) -> dict[str, str]:
    """The markup of each, by its element's id."""
    player, standing = registered(request), selectors.standing(signed_in(request))
    means = standing.balance if player else None
    # Nothing else about the viewer may reach the list, as others are shown the same one.
    viewer = {"player": player is not None, "own_table": standing.table, "means": offer.rounded_down(means)}
    key = repr((wanted.stake, wanted.status, wanted.rules, wanted.scoring, get_language(), *viewer.values()))
    game = chosen_game(request, "chosen")
    tiers = shared(f"tiers:{game.name}", partial(selectors.tiers, game), fresh=fresh)
    priced = [(tier, 0 if means is None else max(0, tier.buy_in - means)) for tier in tiers]
    notices = {"refill": refills.refill_offer(player, standing), "chosen": _chosen_tier(request, priced)}
    return {
        "notice": render_to_string("lobby/notice.html", viewer | notices | {"game": game}).strip(),
        "tiers": render_to_string("lobby/tiers.html", viewer | {"tiers": priced, "game": game}),
        "tables": shared(key.replace(" ", ""), partial(_table_list, wanted, viewer), fresh=fresh),
        **({"balance": chips(standing.balance)} if player else {}),
    }


def _table_list(wanted: TableFilter, viewer: dict[str, Any]) -> str:
    tables = selectors.open_tables(**wanted.columns)
    states = store.readable(tables.values_list("state", flat=True)[:TABLES_SHOWN])
    rows = [(state, state.buy_in, state.has_seat_for(None, timing.now_ms())) for state in states]
    playing = any(state.status == "playing" for state, *_ in rows)
    more = max(0, tables.count() - TABLES_SHOWN)
    return render_to_string("lobby/tables.html", viewer | {"tables": rows, "more_tables": more, "any_playing": playing})


def shared(key: str, read: Callable[[], Value], *, fresh: bool) -> Value:
    value: Value | None = None if fresh else caches["process"].get(key)
    if value is None:
        caches["process"].set(key, value := read(), SHARED_SECONDS)
    return value
