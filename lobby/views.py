"""The lobby's page."""

from functools import lru_cache
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from accounts.auth.access import registered, signed_in, suspended
from players import following
from practice import progress
from tables import timing
from tables.engine.games import GAMES
from tables.engine.session import STAKES
from tables.steps import Pace
from tables.web import labels, terms_form
from tables.web.game_choice import chosen_level

from . import choices, parts, regulars, viewers
from .parts import Parts, Reading


@require_safe
@gzip_page
@ensure_csrf_cookie
def lobby(request: HttpRequest) -> HttpResponse:
    if "signed-out" in request.GET:  # from a page whose sign-in has changed
        if request.GET.get("player") and not registered(request) and not suspended(request):
            messages.warning(request, _("You have been signed out. Sign in again to play with your chips."))
        kept = {name: value for name in ("stake", "status", "game", "rules") if (value := request.GET.get(name))}
        return redirect(reverse("lobby", query=kept))
    chosen = choices.read(request)
    context: dict[str, Any] = {
        "parts": _parts(request, chosen),
        "wanted": chosen.wanted,
        "is_filtered": chosen.wanted != choices.Filter(),
        "levels": labels.LEVELS,
        "level": (level := chosen_level(request)),
        "level_chosen": labels.LEVELS[level],
        "player": registered(request),
        "listed_game": choices.listed_game(request),
        "today": progress.today(signed_in(request)),
        "regular": regulars.about(signed_in(request)),
    }
    return render(request, "lobby/page.html", context | _same_for_all(chosen.game, chosen.language, timing.pace()))


@lru_cache(maxsize=32)
def _same_for_all(game: str, _language: str, _pace: Pace) -> dict[str, Any]:
    """Rendering these would be a quarter of the page's cost."""
    context = terms_form.for_a_form() | {"game": GAMES[game], "stakes": STAKES, "scorings": labels.SCORING_NAMES}
    parts = ("game_picker", "terms", "new_table")
    return context | {name: render_to_string(f"lobby/{name}.html", context) for name in parts}


def _parts(request: HttpRequest, chosen: choices.Choices) -> Parts:
    user_id = request.user.pk or 0
    viewer = viewers.read([user_id] if user_id else []).get(user_id, viewers.Viewer())
    shared = dict(Reading().shared(chosen, viewer))
    own = parts.own(chosen, viewer, tuple(shared.pop(f"crowd-{stake}") for stake in STAKES))
    followed = following.lobby_parts([user_id])[user_id] if registered(request) else {}
    return {name: mark_safe(markup) for name, markup in {**own, **shared, **followed}.items()}
