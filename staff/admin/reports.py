from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import caller
from accounts.models import Case, Report
from gatherings.models import TOPIC
from staff import forms
from staff.dashboard import cells, log_details
from staff.dashboard.filters import CaseFilters
from staff.dashboard.readonly import ROW, ReadOnlyAdmin
from staff.dashboard.site import site
from staff.models import StaffAction
from staff.services import moderation

from .sanctions import MODERATE

RECORD_SHOWN = 10


@admin.register(Case, site=site)
class Reports(ReadOnlyAdmin):
    title, icon, position = _("Reports"), "flag", 5
    when_empty = _("No report is waiting.")
    filters = CaseFilters
    detail_template = "staff/case.html"
    list_display = ("report", "about", "said", "reporters", "state")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        reporters = Report.objects.select_related("reporter").order_by("pk")
        return Case.objects.select_related("subject").prefetch_related(Prefetch("reports", reporters))

    @admin.display(description=_("Report"))
    def report(self, case: Case) -> str:
        return cells.link("accounts_case", case.pk, f"#{case.pk} {case.get_kind_display()}")

    @admin.display(description=_("Player"))
    def about(self, case: Case) -> str:
        return cells.link("accounts_user", case.subject.pk, case.name) if case.subject else case.name

    @admin.display(description=_("Said"))
    def said(self, case: Case) -> str:
        return next((line["text"] for line in case.lines if line["reported"]), "")

    @admin.display(description=_("Reported by"))
    def reporters(self, case: Case) -> str:
        first, *others = case.reports.all() or [Report()]
        return format_html(
            "{}{}", cells.player(first.reporter) or gettext("A guest"), f" +{len(others)}" * bool(others)
        )

    @admin.display(description=_("Status"))
    def state(self, case: Case) -> str:
        return cells.badge(str(StaffAction.Kind(case.outcome).label)) if case.closed_at else cells.time(case.opened_at)

    def row_title(self, row: Case) -> str:
        return f"#{row.pk} {row.get_kind_display()}: {row.name}"

    def details(self, request: HttpRequest, row: Case) -> dict[str, Any]:
        record = StaffAction.objects.filter(player=row.subject_id or 0).select_related("staff").order_by("-pk")
        at_a_gathering = row.place.startswith(TOPIC)
        return {
            "state": self.state(row),
            "place": cells.gathering(row.place.removeprefix(TOPIC)) if at_a_gathering else cells.table(row.place),
            "reports": row.reports.all(),
            "log": log_details.beside(record[:RECORD_SHOWN]),
            "other_cases": Case.objects.filter(subject=row.subject_id or 0)
            .exclude(pk=row.pk)
            .order_by("-pk")[:RECORD_SHOWN],
        }

    def more_urls(self) -> list[URLPattern]:
        return [self.route(f"{ROW}/dismiss/", self.dismiss_view, "dismiss", needs=MODERATE)]

    def dismiss_view(self, request: HttpRequest, case: Case) -> HttpResponse:
        def dismiss(reason: str) -> str:
            moderation.dismiss(caller(request), case, reason=reason)
            return gettext("The report is dismissed.")

        form, effect = (
            forms.ReasonForm(request.POST or None),
            gettext("It leaves the queue, and nothing happens to the player."),
        )
        return self.ask(
            request,
            case,
            form,
            dismiss,
            title=self.row_title(case),
            effect=effect,
            button=gettext("Dismiss"),
            back=self.list_url,
        )
