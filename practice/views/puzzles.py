"""A puzzle's page, and that of a position to play on. Neither needs a sign-in until its first move."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from accounts.auth.access import signed_in
from plumbing.http.rate_limits import count_against
from practice import playing_on, scripted
from practice.puzzles import catalogue, selectors, serializers
from tables.engine.rules import RULE_SETS
from tables.views import tables
from tables.web import labels
from tables.web.game_choice import chosen_game
from tables.web.refusals import card_sign
from tables.web.rules_for_pages import rules_for_display


@require_safe
@never_cache
@gzip_page
@ensure_csrf_cookie
def puzzle(request: HttpRequest, puzzle_id: str | None = None) -> HttpResponse:
    """With no id, the next for this player, in the rules that the address names or those of their usual game."""
    user, rules = signed_in(request), request.GET.get("rules", "").strip().lower()
    count_against("puzzle_page", request)
    with tables.or_404():
        if puzzle_id:
            own = selectors.find(puzzle_id, user)
        else:
            own = selectors.next_for(user, rules if rules in RULE_SETS else chosen_game(request, "game").rules)
    shown, rating = serializers.puzzle(own, user), selectors.rating_of(user)
    setup = {
        "puzzle": shown,
        "rules": rules_for_display(own.rules, 2),
        "rating": {"points": rating.points, "provisional": rating.provisional},
        "recent": selectors.recent_results(user),
    }
    context = {
        "setup": setup,
        "puzzle": shown,
        "is_linked": puzzle_id is not None,
        "signs": {part: " ".join(map(card_sign, shown[part] or ())) for part in ("hand", "rival", "top")},
        "gist": labels.RULE_GISTS[own.rules.name],
        "with_puzzles": [name for name in RULE_SETS if catalogue.of_rules(name)],
        "from_deal": None if own.rated else own.id.split("-"),
    }
    return render(request, "practice/puzzle.html", context)


@require_safe
@ensure_csrf_cookie
def play_on(request: HttpRequest, table_id: str, number: str, move: str) -> HttpResponse:
    with tables.or_404():
        state = playing_on.table_at(table_id.lower(), int(number), int(move), signed_in(request))
    context = tables.table_context(state, scripted.PLAYER)
    context["setup"]["route"] = f"tables/{table_id.lower()}/deals/{number}/moves/{move}/play-on/"
    return render(request, "practice/play_on.html", context | {"from_deal": (table_id.lower(), number, move)})
