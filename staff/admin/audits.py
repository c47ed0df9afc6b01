from django.contrib import admin
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from staff.dashboard import cells
from staff.dashboard.readonly import ReadOnlyAdmin
from staff.dashboard.site import site
from staff.models import AuditRun


@admin.register(AuditRun, site=site)
class Audits(ReadOnlyAdmin):
    title, icon, position = _("Audits"), "fact_check", 50
    when_empty = _("No audit has run yet. The worker runs one when it starts, then every hour.")
    detail_template = "staff/audit.html"
    list_display = ("time", "result", "first_fault")

    @admin.display(description=_("Time"))
    def time(self, run: AuditRun) -> str:
        return cells.link("tienlen_site_auditrun", run.pk, cells.time(run.at))

    @admin.display(description=_("Result"))
    def result(self, run: AuditRun) -> str:
        return (
            cells.badge(gettext("Faults: %(fault_count)s") % {"fault_count": run.fault_count}, "bad")
            if run.fault_count
            else cells.badge(gettext("Books are right"), "good")
        )

    @admin.display(description=_("First fault"))
    def first_fault(self, run: AuditRun) -> str:
        return str(run.faults[0]) if run.faults else ""
