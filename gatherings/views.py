"""A gathering's pages and files."""

import io
from collections.abc import Sequence
from functools import lru_cache

import segno
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts import names
from accounts.auth.access import signed_in
from gatherings import selectors, snapshot
from gatherings.models import Gathering
from plumbing.http import sharing, spreadsheets
from plumbing.refusal import Refusal
from tables.web import terms_form
from tables.web.game_choice import chosen_game

from .web import labels, serializers

ROUNDS_A_PAGE = 10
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
def rounds(request: HttpRequest, gathering_id: str) -> HttpResponse:
    state = gathering_or_404(gathering_id)
    page = Paginator(range(state.round, 0, -1), ROUNDS_A_PAGE).get_page(request.GET.get("page"))
    tables = snapshot.tables(state.id, first=min(page, default=0), last=max(page, default=0))
    context = {"gathering": serializers.view(state, request.user.pk), "page": page, "tables": tables}
    return render(request, "gatherings/rounds.html", context)


@require_safe
def standings(request: HttpRequest, gathering_id: str) -> HttpResponse:
    state = gathering_or_404(gathering_id)
    rows: list[Sequence[object]] = [(_("Place"), _("Name"), _("Score"), _("Deals won"), _("Sessions"))]
    rows += [(each.place, spreadsheets.text(each.name), each.score, each.wins, each.sessions) for each in state.members]
    headers = {"Content-Disposition": f'attachment; filename="standings-{state.id}.csv"'}
    return HttpResponse(b"".join(spreadsheets.encoded([rows])), content_type=spreadsheets.TYPE, headers=headers)


@require_safe
def qr_code(request: HttpRequest, gathering_id: str) -> HttpResponse:
    found = get_object_or_404(Gathering, pk=gathering_id.lower())
    link = sharing.origin(request) + reverse("gathering", args=[found.pk])
    return HttpResponse(_as_qr_code(link), content_type="image/svg+xml")


@lru_cache(maxsize=256)
def _as_qr_code(link: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="white", omitsize=True)
    return picture.getvalue()
