from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from accounts.access import caller
from gatherings import snapshot
from gatherings.models import ENDED, OPEN, PLAYING, Gathering
from gatherings.web.words import in_words

from .. import actions, cells, forms
from ..filters import GatheringFilters
from ..readonly import ROW, ReadOnlyAdmin
from ..site import site
from ..tournament_form import TournamentForm

MANAGE = "gatherings.manage_gathering"
STAGES = {OPEN: ("Open", "info"), PLAYING: ("Playing", "good"), ENDED: ("Ended", "")}


@admin.register(Gathering, site=site)
class Gatherings(ReadOnlyAdmin):
    title, icon, position = "Gatherings", "trophy", 35
    when_empty = "Nobody has made a gathering yet."
    filters = GatheringFilters
    detail_template = "staff/gathering.html"
    ordering = ["-created_at"]
    list_display = ("gathering", "stage", "kind", "rounds_played", "starts")

    def gathering(self, row: Gathering) -> str:
        return cells.link("gatherings_gathering", row.pk, row.name)

    @admin.display(description="Status")
    def stage(self, row: Gathering) -> str:
        return cells.badge(*STAGES[row.status])

    def kind(self, row: Gathering) -> str:
        kind = "Tournament" if row.is_tournament else "Public" if row.public else "Private"
        return ", ".join(filter(None, [kind, "by staff" if row.by_staff else "", row.repeats]))

    @admin.display(description="Round")
    def rounds_played(self, row: Gathering) -> str:
        return f"{row.round} of {row.rounds}" if row.rounds else str(row.round)

    def starts(self, row: Gathering) -> str:
        return cells.time(row.starts_at)

    def details(self, request: HttpRequest, row: Gathering) -> dict[str, Any]:
        state = snapshot.read(row.pk)
        return {"state": state, "status": self.stage(row), "kind": self.kind(row), "words": in_words(state.arrangement)}

    def list_view(self, request: HttpRequest, **context: Any) -> HttpResponse:
        offer = ("Schedule a tournament", f"{self.list_url}schedule/") if request.user.has_perm(MANAGE) else None
        return super().list_view(request, offer=offer, **context)

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route("schedule/", self.schedule_view, "schedule", needs=MANAGE),
            self.route(f"{ROW}/end/", self.end_view, "end", needs=MANAGE),
        ]

    def schedule_view(self, request: HttpRequest) -> HttpResponse:
        form = TournamentForm(request.POST or None)
        if form.is_valid():
            try:
                made = actions.schedule_tournament(caller(request), **form.details())
            except ValidationError as refusal:
                form.add_error(None, refusal)
            else:
                messages.success(request, "The tournament is scheduled, and is listed in the lobby.")
                return redirect(self.row_url(made))
        effect = "It is public, has no host and runs by itself. When one that repeats is due, the next is listed."
        words = {"effect": effect, "button": "Schedule", "back": self.list_url}
        return self.render(request, "staff/ask.html", "Schedule a tournament", form=form, **words)

    def end_view(self, request: HttpRequest, row: Gathering) -> HttpResponse:
        def end(reason: str) -> str:
            actions.end_gathering(caller(request), row.pk, reason=reason)
            return "The gathering is ended."

        effect = "Its tables are stopped, their finished deals count, and it leaves the lobby."
        effect += " It will not repeat." if row.repeats else " A repeat that is listed already stays." * row.by_staff
        form = forms.ReasonForm(request.POST or None)
        return self.ask(request, row, form, end, title=f"End {row.name}", effect=effect, button="End it", grave=True)
