"""Profiles, and the search for them."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts import selectors
from accounts.auth import programs
from accounts.auth.access import registered, signed_in
from accounts.models import User
from accounts.social import relations
from gatherings.selectors import parts
from players.following import followed_by
from plumbing.http.rate_limits import count_against
from plumbing.refusal import Refusal
from tables.history import careers
from tables.ranking import boards, charts

PAGE_SIZE = 25


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    typed, viewer = request.GET.get("q", "").strip()[: selectors.LONGEST_SEARCH], registered(request)
    if typed:
        return _found(request, typed)
    return render(request, "players/search.html", {"people": followed_by(viewer) if viewer else []})


def _found(request: HttpRequest, typed: str, *, missing: bool = False) -> HttpResponse:
    count_against("search", request)
    context = {"typed": typed, "found": selectors.search(typed), "missing": missing}
    return render(request, "players/search.html", context, status=404 if missing else 200)


@require_safe
@ensure_csrf_cookie
def player(request: HttpRequest, name: str) -> HttpResponse:
    try:
        shown = selectors.with_profile(name)
    except Refusal:
        return _found(request, name[: selectors.LONGEST_SEARCH], missing=True)
    viewer, context = signed_in(request), profile_context(request, shown, public_only=True)
    if viewer and viewer != shown:
        context |= {"record": careers.record(viewer, shown), "relation": relations.between(viewer, shown)}
    return render(request, "players/profile.html", context)


def profile_context(request: HttpRequest, shown: User, *, public_only: bool) -> dict[str, Any]:
    page = Paginator(careers.seats(shown, public_only=public_only), PAGE_SIZE).get_page(request.GET.get("page"))
    ratings = list(shown.ratings.order_by("-sessions"))
    charted = next((each for each in ratings if each.rules == request.GET.get("rules")), next(iter(ratings), None))
    return {
        "player": shown,
        "ratings": [(rating, boards.place_of(rating)) for rating in ratings],
        "charted": charted,
        "chart": charted and charts.chart(charted),
        "totals": careers.totals(shown, public_only=public_only),
        "page": page,
        "sessions": careers.sessions(shown, list(page)),
        "parts": parts(shown.pk, tournaments_only=True),
        "programs": programs.owned_by(shown),
    }
