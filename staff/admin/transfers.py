from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import caller
from accounts.models import User
from ledger.models import Transfer
from staff import exports, forms
from staff.dashboard import cells
from staff.dashboard.exporting import ExportingAdmin
from staff.dashboard.filters import TransferFilters
from staff.dashboard.readonly import ROW
from staff.dashboard.site import site
from staff.services import actions
from tables.web import labels


def with_holders(transfers: QuerySet[Transfer]) -> QuerySet[Transfer]:
    joined = transfers.select_related("source__user", "target__user")
    return joined.defer("source__user__password", "target__user__password")


@admin.register(Transfer, site=site)
class Transfers(ExportingAdmin):
    title, icon, position = _("Transfers"), "swap_horiz", 20
    when_empty = _("No chips have moved yet. The first transfer comes with the first sign-up.")
    filters = TransferFilters
    detail_template = "staff/transfer.html"
    file_name = "transfers"
    list_display = ("number", "chips", "time", "sort", "payer", "payee", "at_table", "why")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Transfer]:
        return with_holders(Transfer.objects.all())

    def chunks(self, rows: QuerySet[Transfer]) -> exports.Chunks:
        return exports.transfers(rows)

    @admin.display(description=_("Number"))
    def number(self, transfer: Transfer) -> str:
        return cells.link("ledger_transfer", transfer.pk, transfer.pk)

    @admin.display(description=_("Time"))
    def time(self, transfer: Transfer) -> str:
        return cells.time(transfer.at)

    @admin.display(description=_("Kind"))
    def sort(self, transfer: Transfer) -> str:
        return transfer.get_kind_display()

    @admin.display(description=_("From"))
    def payer(self, transfer: Transfer) -> str:
        return cells.account(transfer.source)

    @admin.display(description=_("To"))
    def payee(self, transfer: Transfer) -> str:
        return cells.account(transfer.target)

    @admin.display(description=_("Chips"))
    def chips(self, transfer: Transfer) -> str:
        return cells.chips(transfer.amount)

    @admin.display(description=_("Table"))
    def at_table(self, transfer: Transfer) -> str:
        return cells.table(transfer.table)

    @admin.display(description=_("Reason"))
    def why(self, transfer: Transfer) -> str:
        return transfer.reason

    def details(self, request: HttpRequest, row: Transfer) -> dict[str, Any]:
        return {
            "source": cells.account(row.source),
            "target": cells.account(row.target),
            "staff": cells.player(User.objects.filter(pk=row.staff_id).first() if row.staff_id else None),
            "reversal": Transfer.objects.filter(key=actions.reversal_key(row.pk)).first(),
            "reverses": row.key.partition(":")[2] if row.kind == Transfer.Kind.REVERSAL else None,
        }

    def more_urls(self) -> list[URLPattern]:
        reverse = self.route(f"{ROW}/reverse/", self.reverse_view, "reverse", needs="accounts.adjust_balance")
        return [*super().more_urls(), reverse]

    def reverse_view(self, request: HttpRequest, transfer: Transfer) -> HttpResponse:
        def reverse(reason: str) -> str:
            reversal = actions.reverse(caller(request), transfer, reason=reason)
            return gettext("This adjustment is reversed by transfer %(id)s.") % {"id": reversal.pk}

        payer, payee = (getattr(side, "user", cells.ACCOUNTS[side.kind]) for side in (transfer.target, transfer.source))
        effect = gettext(
            "A new transfer moves %(amount)s chips back from %(payer)s to %(payee)s. Both stay on record."
        ) % {"amount": labels.chips(transfer.amount), "payer": payer, "payee": payee}
        form, title = forms.ReversalForm(request.POST or None), gettext("Reverse transfer %(id)s") % {"id": transfer.pk}
        return self.ask(request, transfer, form, reverse, title=title, effect=effect, button=gettext("Reverse"))
