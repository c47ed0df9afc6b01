"""The lobby's page, and the poll with which pages kept current before there was a socket."""

import hashlib
import time
from functools import lru_cache
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.access import registered, signed_in, suspended
from tables.clock import timing
from tables.engine.games import GAMES
from tables.engine.session import STAKES
from tables.steps import Pace

from . import choices, offer, parts, regulars, viewers
from .parts import Additions, Parts, Reading

SHARED_SECONDS = 1  # for so long, polls go by one reading
NOTHING_ADDED = Additions()


@require_safe
@ensure_csrf_cookie
def lobby(request: HttpRequest, additions: Additions = NOTHING_ADDED) -> HttpResponse:
    if "HX-Request" in request.headers:
        return _poll(request, additions)
    chosen = choices.read(request)
    context: dict[str, Any] = {
        "parts": _parts(request, chosen, Reading(additions), additions),
        "wanted": chosen.wanted,
        "player": registered(request),
        "listed_game": choices.listed_game(request),
        "regular": regulars.about(signed_in(request)),
    }
    return render(request, "lobby/page.html", context | _same_for_all(chosen.game, chosen.language, timing.pace()))


@lru_cache(maxsize=32)
def _same_for_all(game: str, _language: str, _pace: Pace) -> dict[str, Any]:
    """Drawing these would be a quarter of the page's cost."""
    context = offer.for_a_form() | {"game": GAMES[game], "stakes": STAKES}
    return context | {name: render_to_string(f"lobby/{name}.html", context) for name in ("terms", "new_table")}


def _poll(request: HttpRequest, additions: Additions) -> HttpResponse:
    """The parts as htmx takes them, or nothing when the page already shows the same."""
    player = registered(request)
    shown_to = str(player.pk if player else "")
    if request.GET.get("player", shown_to) != shown_to:
        return _reload(request)
    reading = _reading_of(time.monotonic() // SHARED_SECONDS, additions)
    shown = _parts(request, choices.read(request), reading, additions)
    digest = hashlib.sha256("".join(shown.values()).encode()).hexdigest()[:16]
    if request.GET.get("digest") == digest:
        return HttpResponse(status=204)
    return HttpResponse(render_to_string("lobby/update.html", {"parts": shown, "digest": digest}))


def _reload(request: HttpRequest) -> HttpResponse:
    """The sign-in has changed since the page was opened, and so has its header."""
    if not registered(request) and not suspended(request):
        messages.warning(request, _("You have been signed out. Sign in again to play with your chips."))
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})


@lru_cache(maxsize=1)
def _reading_of(period: float, additions: Additions) -> Reading:
    return Reading(additions)


def _parts(request: HttpRequest, chosen: choices.Choices, reading: Reading, additions: Additions) -> Parts:
    user_id = request.user.pk or 0
    viewer = viewers.read([user_id] if user_id else []).get(user_id, viewers.Viewer())
    shared = dict(reading.shared(chosen, viewer))
    own = parts.own(chosen, viewer, tuple(shared.pop(f"crowd-{stake}") for stake in STAKES))
    added = additions.for_players([user_id]).get(user_id, {}) if registered(request) else {}
    return {name: mark_safe(markup) for name, markup in {**own, **shared, **added}.items()}
