"""The pages of a table, of its deals, and of the leaderboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from accounts import names
from accounts.auth.access import registered, signed_in, suspended
from plumbing.refusal import Refusal
from tables import selectors, services, timing
from tables.engine.games import game_of
from tables.engine.rules import RULE_SETS, STANDARD
from tables.models import Table
from tables.ranking import boards
from tables.signals import table_page_opened
from tables.state import TableState
from tables.storage import records, store, visibility
from tables.web import labels, serializers
from tables.web.game_choice import chosen_level
from tables.web.rules_for_pages import rules_for_display
from tables.web.stakes import way_on


@contextmanager
def or_404() -> Iterator[None]:
    """To a page, what may not be seen is not there."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code in ("not_found", "not_eligible"):
            raise Http404 from None
        raise


def table_or_404(request: HttpRequest, table_id: str) -> TableState:
    with or_404():
        return visibility.read(table_id.lower(), request.user.pk)


@require_safe
@gzip_page
@ensure_csrf_cookie
def table(request: HttpRequest, table_id: str) -> HttpResponse:
    with or_404():
        state = store.read(table_id.lower())
    # Nobody watches a preset table.
    if state.source is None or state.seat_of(request.user.pk) is not None:
        response = TemplateResponse(request, "tables/table.html", _context(request, state))
    elif visibility.may_see(state, request.user.pk):
        return redirect("deals", state.id)
    else:
        response = TemplateResponse(request, "tables/sealed.html", {"is_preset": True}, status=403)
    table_page_opened.send(Table, request=request, table_id=state.id, response=response)
    return response


def _context(request: HttpRequest, state: TableState) -> dict[str, Any]:
    context = table_context(state, request.user.pk) | _preview(state)
    context["is_preset"] = state.source is not None
    context |= {"levels": labels.LEVELS, "level": chosen_level(request)}
    if not registered(request):
        context["way"] = way_on(state.buy_in, None)
    context["setup"]["suspended"] = suspended(request) is not None
    return context


def _preview(state: TableState) -> dict[str, Any]:
    """Whoever fetches a link for a chat app has no language of their own."""
    if not state.staying:
        return {}
    host = state.staying[0][1] if state.host is None else state.player(state.host)
    language = Table.objects.values_list("language", flat=True).get(pk=state.id)
    return {"host": names.nickname_in(host.name) or host.name, "invited_in": language}


def table_context(state: TableState, user: int | None) -> dict[str, Any]:
    """The template gets no state object, so it cannot show more than the view does."""
    terms, turn_ms = state.terms, state.turn_ms(timing.pace().turn)
    view = serializers.view(state, user, timing.now_ms())
    setup = {
        "state": view,
        "rules": rules_for_display(state.rule_set, terms.size),
        "turnMs": turn_ms,
        "winsNeeded": 0 if terms.by_points else terms.length,
        "botsAllowed": services.bots_allowed(state.stake),
        "ownSeat": view["you"]["seat"] if view["you"] else None if user in state.barred else state.seat_left_by(user),
        "suspended": False,
    }
    return {
        "table": view,
        "setup": setup,
        "game": game_of(state.rules, terms.scoring).name,
        "terms": labels.terms_in_words(state.rules, terms, turn_ms=turn_ms, stake=state.stake),
        "terms_in_brief": labels.terms_in_brief(state.rules, terms, turn_ms=turn_ms),
    }


@require_safe
def latest(request: HttpRequest, table_id: str) -> HttpResponse:
    """From an old link to where its people are now."""
    return redirect("table", services.latest_after(table_or_404(request, table_id).id))


@require_safe
def watch(request: HttpRequest) -> HttpResponse:
    if table_id := selectors.strongest_table():
        return redirect("table", table_id)
    messages.info(request, _("No public table is playing just now. Press Play to start one."))
    return redirect("lobby")


@require_safe
def deals(request: HttpRequest, table_id: str) -> HttpResponse:
    """A session's finished deals, and what each seat won or lost by them."""
    finished = selectors.records(table_id.lower())  # read before the state, which then names all who played them
    state = table_or_404(request, table_id)
    rows = [
        {
            "number": record["number"],
            "winner": record["winner"],
            "nets": records.nets(record, state.stake or 1),
            "payments": payment_lines(state, record),
        }
        for record in finished
    ]
    void = Table.objects.filter(pk=state.id).exclude(fault="").exists()
    context = {"table": serializers.summary(state), "deals": rows, "void": void, "by_points": state.terms.by_points}
    return render(request, "tables/deals.html", context)


def payment_lines(state: TableState, record: records.Json) -> list[labels.PaymentLine]:
    return labels.payment_lines(records.payments_in(record), [player.name for _, player in state.players], state.stake)


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    by, this_week = request.GET.get("by", "").lower(), request.GET.get("period", "").lower() == "week"
    viewer = signed_in(request)
    own = {rating.rules: rating for rating in viewer.ratings.order_by("-sessions")} if viewer else {}
    if by == "chips":
        board = boards.by_chips(viewer, this_week=this_week)
    else:
        by = by if by in RULE_SETS else next(iter(own), STANDARD.name)
        board = boards.by_rating(by, viewer, this_week=this_week)
    context = {"board": board, "by": by, "this_week": this_week, "rating": own.get(by)}
    context["zone"] = settings.TIENLEN_TIME_ZONE.rpartition("/")[2].replace("_", " ")
    return render(request, "tables/leaderboard.html", context)
