from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import caller
from gatherings import snapshot
from gatherings.models import ENDED, OPEN, PLAYING, Gathering
from gatherings.web.labels import in_words
from staff import forms
from staff.dashboard import cells
from staff.dashboard.filters import GatheringFilters
from staff.dashboard.readonly import ROW, ReadOnlyAdmin
from staff.dashboard.site import site
from staff.services import actions
from staff.tournament_form import REPEATS, TournamentForm

MANAGE = "gatherings.manage_gathering"
STAGES = {OPEN: (_("Between rounds"), "info"), PLAYING: (_("Playing"), "good"), ENDED: (_("Ended"), "")}


@admin.register(Gathering, site=site)
class Gatherings(ReadOnlyAdmin):
    title, icon, position = _("Gatherings"), "trophy", 35
    when_empty = _("Nobody has made a gathering yet.")
    filters = GatheringFilters
    detail_template = "staff/gathering.html"
    ordering = ["-created_at"]
    list_display = ("gathering", "stage", "kind", "rounds_played", "starts")

    @admin.display(description=_("Name"))
    def gathering(self, row: Gathering) -> str:
        return cells.link("gatherings_gathering", row.pk, row.name)

    @admin.display(description=_("Status"))
    def stage(self, row: Gathering) -> str:
        return cells.badge(*STAGES[row.status])

    @admin.display(description=_("Kind"))
    def kind(self, row: Gathering) -> str:
        kind = gettext("Tournament") if row.is_tournament else gettext("Public") if row.public else gettext("Private")
        return ", ".join(
            filter(
                None,
                [kind, gettext("By staff") if row.by_staff else "", str(REPEATS[row.repeats]) if row.repeats else ""],
            )
        )

    @admin.display(description=_("Round"))
    def rounds_played(self, row: Gathering) -> str:
        return f"{row.round} / {row.rounds}" if row.rounds else str(row.round)

    @admin.display(description=_("Starts"))
    def starts(self, row: Gathering) -> str:
        local = row.starts_at and row.starts_at.astimezone(ZoneInfo(row.zone))
        return format_html("{}, {}", cells.time(local), row.zone.replace("_", " ")) if local else ""

    def details(self, request: HttpRequest, row: Gathering) -> dict[str, Any]:
        state = snapshot.read(row.pk)
        return {"state": state, "status": self.stage(row), "kind": self.kind(row), "words": in_words(state.arrangement)}

    def list_view(self, request: HttpRequest, **context: Any) -> HttpResponse:
        offer = (
            (gettext("Schedule a tournament"), f"{self.list_url}schedule/") if request.user.has_perm(MANAGE) else None
        )
        return super().list_view(request, offer=offer, **context)

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route("schedule/", self.schedule_view, "schedule", needs=MANAGE),
            self.route(f"{ROW}/edit/", self.schedule_view, "edit", needs=MANAGE),
            self.route(f"{ROW}/end/", self.end_view, "end", needs=MANAGE),
            self.route(f"{ROW}/host/", self.host_view, "host", needs=MANAGE),
        ]

    def schedule_view(self, request: HttpRequest, row: Gathering | None = None) -> HttpResponse:
        if row and not row.is_staffs_to_change:
            messages.error(request, gettext("Only a tournament of staff's that is yet to start can be changed."))
            return redirect(self.row_url(row))
        form = TournamentForm(request.POST or None, initial=TournamentForm.showing(row) if row else None)
        if form.is_valid():
            try:
                made = actions.schedule_tournament(caller(request), row, **form.details())
            except ValidationError as refusal:
                form.add_error(None, refusal)
            else:
                messages.success(request, gettext("The tournament is scheduled, and is listed in the lobby."))
                return redirect(self.row_url(made))
        effect = gettext(
            "It is public, has no host and runs by itself. When one that repeats is due, the next is listed."
        )
        words = {"effect": effect, "button": gettext("Save") if row else gettext("Schedule"), "back": self.list_url}
        return self.render(
            request, "staff/ask.html", row.name if row else gettext("Schedule a tournament"), form=form, **words
        )

    def host_view(self, request: HttpRequest, row: Gathering) -> HttpResponse:
        if row.by_staff:
            raise Http404

        def name(**fields: Any) -> str:
            actions.name_host(caller(request), row.pk, **fields)
            return gettext("Saved.")

        effect = gettext(
            "For a gathering whose host has lost their sign-in. The door is opened. Someone who is outside joins"
            " first, and can then be named here."
        )
        form, title = forms.HostForm(row, request.POST or None), gettext("Open the door, or name a host")
        return self.ask(request, row, form, name, title=title, effect=effect, button=gettext("Save"))

    def end_view(self, request: HttpRequest, row: Gathering) -> HttpResponse:
        def end(reason: str) -> str:
            actions.end_gathering(caller(request), row.pk, reason=reason)
            return gettext("The gathering is ended.")

        effect = gettext("Its tables are stopped, their finished deals count, and it leaves the lobby.")
        if row.by_staff:
            effect += " " + (
                gettext("It will not repeat.") if row.repeats else gettext("A repeat that is listed already stays.")
            )
        form = forms.ReasonForm(request.POST or None)
        return self.ask(
            request,
            row,
            form,
            end,
            title=gettext("End the gathering %(name)s") % {"name": row.name},
            effect=effect,
            button=gettext("End it"),
            grave=True,
        )
