"""A finished deal on the table, with every hand open."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from tables import selectors
from tables.engine import scoring
from tables.engine.cards import names_of
from tables.engine.deal import Deal, Move, frozen, legal_plays, places
from tables.engine.rules import RuleSet
from tables.history import replays
from tables.models import FinishedDeal
from tables.storage import records
from tables.web import serializers
from tables.web.rules_for_pages import rules_for_display
from tables.web.serializers import Json

from .tables import payment_lines, table_or_404


@require_safe
@ensure_csrf_cookie
def replay(request: HttpRequest, table_id: str, number: str) -> HttpResponse:
    finished = get_object_or_404(FinishedDeal, table=table_id.lower(), number=number)
    state = table_or_404(request, table_id)
    rules, terms, summary = state.rule_set, state.terms, serializers.summary(state)
    seat, positions = selectors.seat_played(request.user.pk, state.id), replays.positions(finished)
    earlier = finished.number - 1
    points = scoring.totals(state.payments_by_deal[:earlier], terms.size)
    setup = {
        "table": state.id,
        "rules": rules_for_display(rules, terms.size),
        "winsNeeded": 0 if terms.by_points else terms.length,
        # As they stood when the deal began.
        "seats": [
            each
            | {
                "wins": state.session.winners[:earlier].count(n),
                "points": points[n],
                "net": 0,
                "away": False,
                "left": False,
            }
            for n, each in enumerate(summary["seats"])
        ],
        "record": records.complete(finished.record),
        "frames": [_frame(rules, *step, seat) for step in zip(positions, [*positions[-1].moves, None], strict=True)],
        "seat": seat,
    }
    context = {
        "table": summary,
        "record": finished.record,
        "setup": setup,
        "lines": payment_lines(state, finished.record),
        "has_next": FinishedDeal.objects.filter(table=state.id, number=finished.number + 1).exists(),
        "may_review": seat is not None and positions[-1].was_played_by(seat),
    }
    return render(request, "tables/replay.html", context)


def _frame(rules: RuleSet, deal: Deal, next_move: Move | None, seat: int | None) -> Json:
    """With the plays that the viewer had, where they moved next and so may try again."""
    own = next_move is not None and seat is not None and next_move.seat == seat
    return {
        "turn": deal.turn,
        "trick": [names_of(move.cards) for move in deal.moves[deal.trick_start :] if move.cards],
        "passed": deal.passed,
        "places": places(rules, deal),
        "frozen": frozen(rules, deal),
        "chop": serializers.chop(rules, deal),
        "legal": [names_of(combo.cards) for combo in legal_plays(rules, deal, seat or 0)] if own else [],
    }
