from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from staff.dashboard import cells, log_details
from staff.dashboard.filters import LogFilters
from staff.dashboard.readonly import ReadOnlyAdmin
from staff.dashboard.site import site
from staff.models import StaffAction


@admin.register(StaffAction, site=site)
class Log(ReadOnlyAdmin):
    title, icon, position = _("Staff log"), "history", 60
    when_empty = _(
        "Staff have done nothing yet. Each adjustment, suspension, stop, role and export will be listed here."
    )
    filters = LogFilters
    list_display = ("time", "member", "action", "subject", "what", "why")

    def get_queryset(self, request: HttpRequest) -> QuerySet[StaffAction]:
        return StaffAction.objects.select_related("staff", "player").defer("staff__password", "player__password")

    @admin.display(description=_("Time"))
    def time(self, action: StaffAction) -> str:
        return cells.time(action.at)

    @admin.display(description=_("Staff member"))
    def member(self, action: StaffAction) -> str:
        return cells.player(action.staff)

    @admin.display(description=_("Action"))
    def action(self, action: StaffAction) -> str:
        return action.get_kind_display()

    @admin.display(description=_("Concerns"))
    def subject(self, action: StaffAction) -> str:
        return cells.player(action.player) or cells.table(action.table) or cells.gathering(action.gathering)

    @admin.display(description=_("Detail"))
    def what(self, action: StaffAction) -> str:
        words = log_details.in_words(action)
        return cells.link("ledger_transfer", action.transfer_id, words) if action.transfer_id else words

    @admin.display(description=_("Reason"))
    def why(self, action: StaffAction) -> str:
        return action.reason
