"""A challenge's page, before and after it is played, and two ways through one of its deals side by side."""

import calendar
from datetime import date, timedelta
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts import avatars, names
from accounts.auth.access import signed_in
from accounts.models import User
from plumbing import site_info
from practice.challenges import comparison, selectors, services
from practice.models import Challenge, Entry
from tables import selectors as tables
from tables import timing
from tables.ranking.boards import in_good_standing
from tables.storage import store
from tables.views.tables import or_404
from tables.web import serializers, terms_form
from tables.web.game_choice import chosen_game
from tables.web.rules_for_pages import rules_for_display

BOARD_SHOWN = 10
FRIENDS_CHALLENGES_SHOWN = 5


@require_safe
@never_cache
@ensure_csrf_cookie
def daily(request: HttpRequest) -> HttpResponse:
    try:
        day = date.fromisoformat(typed) if (typed := request.GET.get("date", "").strip()) else None
    except ValueError:
        raise Http404 from None
    with or_404():
        return _page(request, services.daily(chosen_game(request, "game"), day), is_linked=False)


@require_safe
@never_cache
@ensure_csrf_cookie
def challenge(request: HttpRequest, challenge_id: str) -> HttpResponse:
    with or_404():
        return _page(request, selectors.find(challenge_id), is_linked=True)


def _page(request: HttpRequest, own: Challenge, *, is_linked: bool) -> HttpResponse:
    user = signed_in(request)
    entry, board, streak = selectors.entry_of(user, own), selectors.board(own, user), selectors.streak(user)
    maker = own.maker.username if own.maker and own.maker.is_active else ""
    context: dict[str, Any] = {
        "challenge": own,
        "game": own.game,
        "games": terms_form.in_words(timing.pace().turn),
        "title": comparison.title_of(own),
        "is_today": own.date == timing.today(),
        "is_linked": is_linked,
        "inviter": names.nickname_in(maker) or maker,
        "invited_in": None if own.date else own.language,
        "entry": entry,
        "board": board,
        "boards": _boards(board),
        "streak": streak if own.date else 0,
        "month": own.date and _month(user, own),
        "between_friends": selectors.between_friends(user).exclude(challenge=own)[:FRIENDS_CHALLENGES_SHOWN],
        "setup": _for_the_script(own, entry, follows_the_day=not is_linked and "date" not in request.GET),
    }
    if entry and entry.points is not None:
        best = next((each.table for each in board.top if each.table != entry.table_id), None)
        rival = _rival(own, request.GET.get("with") or best)
        theirs = tables.records(rival.table_id) if rival else []
        deals = comparison.rows(tables.records(entry.table_id), own.par_deals or [], theirs)
        gap = None if own.par is None else entry.points - own.par
        context |= {"rival": rival, "deals": deals, "gap": gap, "shortfall": gap and -gap}
        context["to_share"] = comparison.to_share(site_info.current().name, own, entry, deals, streak)
    if user:
        services.mark_read(user, own)
    return render(request, "practice/challenge.html", context)


def _boards(board: selectors.Board) -> list[tuple[str, list[selectors.Result]]]:
    """The viewer is on each."""
    top, own = board.top[:BOARD_SHOWN], [board.own] if board.own else []
    near = sorted([*board.followed, *own], key=lambda each: -each.points)
    best = (_("The best results"), top + [each for each in own if each not in top])
    return [best, (_("Players whom you follow"), near)] if board.followed else [best]


def _for_the_script(own: Challenge, entry: Entry | None, *, follows_the_day: bool) -> dict[str, Any]:
    has_points = entry is not None and entry.points is not None
    is_settling = entry is not None and not has_points and entry.table.status == "finished"
    return {
        "id": own.id,
        "game": {"rules": own.rules, "scoring": own.scoring},
        "hasPoints": has_points,
        "isPending": is_settling or (has_points and own.par_due_at is not None),
        "staleInMs": timing.ms_to_tomorrow() if follows_the_day else None,
    }


def _rival(own: Challenge, table_id: str | None) -> Entry | None:
    finished = in_good_standing(own.entries.filter(table=table_id, points__isnull=False))
    return finished.select_related("user").first() if table_id and table_id.isalnum() else None


def _month(user: User | None, own: Challenge) -> dict[str, Any]:
    """The weeks of a daily's month. Each day has its entry in this game, and whether any game was played on it."""
    assert own.date is not None
    today, first = timing.today(), own.date.replace(day=1)
    weeks = calendar.Calendar().monthdatescalendar(first.year, first.month)
    entries = selectors.dailies(user, weeks[0][0], weeks[-1][-1])
    here = {each.challenge.date: each for each in entries if each.challenge.game == own.game}
    kept = {each.challenge.date for each in entries if each.counts and each.points is not None}

    def if_open(day: date) -> date | None:
        return day if 0 <= (today - day).days <= services.DAYS_KEPT_OPEN else None

    def cell(day: date) -> dict[str, Any] | None:
        about = {"day": day, "is_open": if_open(day), "entry": here.get(day), "in_streak": day in kept}
        return about if day.month == first.month else None

    return {
        "first": first,
        "weeks": [[cell(day) for day in week] for week in weeks],
        "weekdays": pgettext("the days of the week, in two letters", "Mo Tu We Th Fr Sa Su").split(),
        "before": if_open(first - timedelta(days=1)),
        "after": if_open((first + timedelta(days=31)).replace(day=1)),
    }


@require_safe
@never_cache
def compare(request: HttpRequest, challenge_id: str, number: str) -> HttpResponse:
    """The viewer's deal beside par's, or with `?with=TABLE` beside another player's."""
    with or_404():
        own, user = selectors.find(challenge_id), signed_in(request)
    entry = selectors.entry_of(user, own)
    if entry is None or entry.points is None:
        return redirect("challenge", own.id)
    rival = _rival(own, request.GET.get("with"))
    sessions = (tables.records(entry.table_id), tables.records(rival.table_id) if rival else own.par_deals or [])
    deals, at = min(map(len, sessions)), int(number) - 1
    if not 0 <= at < deals:
        return redirect("challenge", own.id)
    state = store.read(entry.table_id)
    seats, played = serializers.summary(state)["seats"], [session[at] for session in sessions]
    other = {"name": _("The expert"), "avatar": avatars.OF_BOTS[0]}
    if rival:
        other = {"name": rival.user.username, "avatar": rival.user.shown_avatar}
    sitters = (seats[0] | {"name": _("You")}, other)
    sides = [{"seats": [sitter, *seats[1:]], "record": record} for sitter, record in zip(sitters, played, strict=True)]
    rules = rules_for_display(state.rule_set, state.terms.size)
    context = {
        "challenge": own,
        "title": comparison.title_of(own),
        "number": at + 1,
        "has_next": at + 1 < deals,
        "setup": {"rules": rules, "sides": sides, "parting": comparison.parting(*played)},
        "sides": [(each["name"], comparison.points_in(record)) for each, record in zip(sitters, played, strict=True)],
        "table": entry.table_id,
    }
    return render(request, "practice/compare.html", context)
