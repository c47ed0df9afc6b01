"""The pages of a table and of its deals."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.access import signed_in, suspended
from plumbing.policy import opens_sockets
from plumbing.refusal import Refusal
from tables import selectors, services
from tables.clock import timing
from tables.engine.cards import THREE_OF_SPADES, names_of
from tables.engine.combos import BOMB, SINGLE, Combo, Kind
from tables.engine.rules import RULE_SETS, STANDARD, RuleSet
from tables.history import replays
from tables.models import FinishedDeal, Table
from tables.ranking import boards
from tables.state import TableState
from tables.storage import records, store

from . import client_view


def table_or_404(table_id: str) -> TableState:
    try:
        return store.read(table_id.lower())
    except Refusal as refusal:
        if refusal.code == "not_found":
            raise Http404 from None
        raise


def rules_for_display(rules: RuleSet) -> dict[str, Any]:
    """Enough to sort cards and name combos. Only the server says what is legal."""
    runs = [shape.length for shape in rules.shapes if shape.kind == Kind.CONSECUTIVE_PAIRS]
    return {
        "suits": rules.suits,
        "pairRuns": runs,
        "passLocksOut": rules.pass_locks_out,
        "bombBeatsAll": BOMB in rules.chops(Combo(SINGLE, THREE_OF_SPADES)),
    }


@require_safe
@ensure_csrf_cookie
@opens_sockets
def table(request: HttpRequest, table_id: str) -> HttpResponse:
    state = table_or_404(table_id)
    setup = {
        "state": client_view.view(state, request.user.pk, timing.now_ms()),
        "rules": rules_for_display(state.rule_set),
        "turnMs": state.turn_ms(timing.pace().turn),
        "winsNeeded": state.terms.length,
        "botsAllowed": services.bots_allowed(state.stake),
        "suspended": suspended(request),
    }
    # The template gets no state object, so it cannot show more than the view does.
    return render(request, "tables/table.html", {"table": setup["state"], "setup": setup})


@require_safe
def latest(request: HttpRequest, table_id: str) -> HttpResponse:
    """From an old link to where its people are now."""
    return redirect("table", services.latest_after(table_or_404(table_id).id))


@require_safe
def deals(request: HttpRequest, table_id: str) -> HttpResponse:
    """A session's finished deals, and what each seat won or lost by them."""
    state = table_or_404(table_id)
    rows = [
        {
            "number": record["number"],
            "winner": record["winner"],
            "nets": records.nets(record, state.stake),
        }
        for record in selectors.records(state.id)
    ]
    void = Table.objects.filter(pk=state.id).exclude(fault="").exists()
    return render(request, "tables/deals.html", {"table": client_view.summary(state), "deals": rows, "void": void})


@require_safe
@ensure_csrf_cookie
def replay(request: HttpRequest, table_id: str, number: str) -> HttpResponse:
    state = table_or_404(table_id)
    finished = get_object_or_404(FinishedDeal, table=state.id, number=number)
    setup = {
        "table": state.id,
        "names": [player.name for _, player in state.players],
        "rules": rules_for_display(state.rule_set),
        "record": finished.record,
        "tops": [names_of(deal.top.cards) if deal.top else [] for deal in replays.positions(finished)],
        "seat": selectors.seat_played(request.user.pk, state.id),
    }
    return render(
        request, "tables/replay.html", {"table": client_view.summary(state), "record": finished.record, "setup": setup}
    )


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "tables/rules.html", {"turn_seconds": f"{timing.pace().turn / 1000:g}"})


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
    return render(request, "tables/leaderboard.html", context)
