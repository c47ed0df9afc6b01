"""A gathering's pages and files."""

import io
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import segno
from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts import names
from accounts.auth.access import signed_in
from gatherings import history, selectors, snapshot
from gatherings.models import Gathering, Match
from plumbing.http import sharing, spreadsheets
from plumbing.refusal import Refusal
from tables.web import terms_form
from tables.web.game_choice import chosen_game

from .web import labels, serializers

ROUNDS_A_PAGE, EVENINGS_A_PAGE, EVENINGS_SHOWN = 10, 20, 5
ALL = "all"
ROUND_CHOICES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 50)
FORM = {"seatings": labels.SEATINGS, "round_choices": ROUND_CHOICES}


def gathering_or_404(gathering_id: str) -> snapshot.Snapshot:
    try:
        return snapshot.read(gathering_id.lower())
    except Refusal:
        raise Http404 from None


@require_safe
@ensure_csrf_cookie
def index(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    context = {
        "game": chosen_game(request, "chosen"),
        "parts": selectors.parts(user.pk) if user else [],
        "listed": selectors.listed()[: selectors.LISTED],
    }
    return render(request, "gatherings/index.html", context | FORM | terms_form.for_a_form())


@require_safe
@ensure_csrf_cookie
def gathering(request: HttpRequest, gathering_id: str) -> HttpResponse:
    state = gathering_or_404(gathering_id)
    context = {
        "gathering": serializers.view(state, request.user.pk),
        "host": next(
            (names.nickname_in(each.name) or each.name for each in state.members if each.id == state.host), ""
        ),
        "invited_in": Gathering.objects.values_list("language", flat=True).get(pk=state.id),
    }
    return render(request, "gatherings/page.html", context | FORM | terms_form.for_a_form())


@require_safe
def screen(request: HttpRequest, gathering_id: str) -> HttpResponse:
    """For a television, which is nobody: its language is the gathering's, and it has no sign-in."""
    state = gathering_or_404(gathering_id)
    language = Gathering.objects.values_list("language", flat=True).get(pk=state.id)
    with translation.override(language or translation.get_language()):
        context = {"gathering": serializers.view(state, None), "link": _link(request, state.id)}
        return render(request, "gatherings/screen.html", context)


@require_safe
@never_cache
def record(request: HttpRequest, gathering_id: str) -> HttpResponse:
    """The part of a page that an evening's chart and honours fill, or those of all time."""
    state = gathering_or_404(gathering_id)
    context = _record(request, state, evening := _evening_asked(request, state))
    if evening is None:
        context["evenings"] = history.evenings(state, history.played(state)[:EVENINGS_SHOWN])
    language = request.GET.get("language")
    with translation.override(language if language in dict(settings.LANGUAGES) else translation.get_language()):
        return render(request, "gatherings/record.html", context)


@require_safe
@never_cache
def old_rows(request: HttpRequest, gathering_id: str) -> HttpResponse:
    """The part of the page that lists whom a visitor might be. The state leaves out most of those who have left."""
    state = gathering_or_404(gathering_id)
    rows = [each for each in state.members if each.guest and (each.user is None or each.user != request.user.pk)]
    rows.sort(key=lambda each: (each.present, names.plain(each.name)))
    return render(request, "gatherings/old_rows.html", {"old_rows": rows})


@require_safe
def evenings(request: HttpRequest, gathering_id: str) -> HttpResponse:
    state = gathering_or_404(gathering_id)
    page = Paginator(history.played(state), EVENINGS_A_PAGE).get_page(request.GET.get("page"))
    context = {"gathering": serializers.view(state, request.user.pk), "page": page}
    return render(request, "gatherings/evenings.html", context | {"evenings": history.evenings(state, page)})


@require_safe
def rounds(request: HttpRequest, gathering_id: str) -> HttpResponse:
    state = gathering_or_404(gathering_id)
    evening = _evening_asked(request, state) or state.evening
    last = Match.objects.filter(gathering=state.id, evening=evening).aggregate(last=Max("round", default=0))["last"]
    page = Paginator(range(last, 0, -1), ROUNDS_A_PAGE).get_page(request.GET.get("page"))
    tables = snapshot.tables(state.id, evening, first=min(page, default=0), last=max(page, default=0))
    return render(
        request, "gatherings/rounds.html", _record(request, state, evening) | {"page": page, "tables": tables}
    )


@require_safe
def standings(request: HttpRequest, gathering_id: str) -> HttpResponse:
    state = gathering_or_404(gathering_id)
    evening, rows = _evening_asked(request, state), [(_("Place"), _("Name"), _("Score"), _("Deals won"), _("Sessions"))]
    listed: list[tuple[str, snapshot.Standing | history.Result]] = (
        [(each.name, each) for each in state.members if each.sessions or not each.left or state.evening == 1]
        if evening == state.evening
        else [(each.member.name, each) for each in history.results(state, evening)]
    )
    lines = [(each.place, spreadsheets.text(name), each.score, each.wins, each.sessions) for name, each in listed]
    suffix = f"-{evening or ALL}" if "evening" in request.GET else ""
    headers = {"Content-Disposition": f'attachment; filename="standings-{state.id}{suffix}.csv"'}
    sheet: list[Sequence[object]] = [*rows, *lines]
    return HttpResponse(b"".join(spreadsheets.encoded([sheet])), content_type=spreadsheets.TYPE, headers=headers)


def _evening_asked(request: HttpRequest, state: snapshot.Snapshot) -> int | None:
    """The latest, unless the address names one, or all (None)."""
    typed = request.GET.get("evening", "").strip().lower() or str(state.evening)
    if typed == ALL:
        return None
    if not (typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= state.evening):
        raise Http404
    return int(typed)


def _record(request: HttpRequest, state: snapshot.Snapshot, evening: int | None) -> dict[str, Any]:
    results, shown = history.results(state, evening), serializers.view(state, request.user.pk)
    return {
        "gathering": shown,
        "evening": evening,
        "results": results,
        "honours": [(labels.HONOURS[name], *rest) for name, *rest in history.honours(results)],
        "chart": history.running_score(state, evening, results, shown["you"]),
    }


def _link(request: HttpRequest, gathering_id: str) -> str:
    return sharing.origin(request) + reverse("gathering", args=[gathering_id])


@require_safe
def qr_code(request: HttpRequest, gathering_id: str) -> HttpResponse:
    found = get_object_or_404(Gathering, pk=gathering_id.lower())
    return HttpResponse(_as_qr_code(_link(request, found.pk)), content_type="image/svg+xml")


@lru_cache(maxsize=256)
def _as_qr_code(link: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="white", omitsize=True)
    return picture.getvalue()
