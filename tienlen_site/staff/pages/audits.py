from django.contrib import admin

from ...models import AuditRun
from .. import cells
from ..readonly import ReadOnlyAdmin
from ..site import site


@admin.register(AuditRun, site=site)
class Audits(ReadOnlyAdmin):
    title, icon, position = "Audits", "fact_check", 50
    when_empty = "No audit has run yet. The worker runs one when it starts, then every hour."
    detail_template = "staff/audit.html"
    list_display = ("time", "result", "first_fault")

    def time(self, run: AuditRun) -> str:
        return cells.link("tienlen_site_auditrun", run.pk, cells.time(run.at))

    def result(self, run: AuditRun) -> str:
        return cells.badge(f"Faults: {run.fault_count:,}", "bad") if run.fault_count else cells.badge("Right", "good")

    def first_fault(self, run: AuditRun) -> str:
        return str(run.faults[0]) if run.faults else ""
