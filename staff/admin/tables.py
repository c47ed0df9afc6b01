from typing import Any

from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import caller
from ledger.models import Transfer
from staff import forms
from staff.dashboard import cells
from staff.dashboard.filters import TableFilters
from staff.dashboard.readonly import ROW, ReadOnlyAdmin
from staff.dashboard.site import site
from staff.services import actions
from tables import selectors, timing
from tables.models import OPEN, SET_ASIDE, Seat, Table
from tables.storage import quarantine, store, visibility
from tables.storage.records import nets, payments_in
from tables.templatetags import table_tags
from tables.web import labels, serializers

from .transfers import with_holders

ENDINGS = {"won": _("Played to the end"), "abandoned": _("Everyone was away"), "stopped": _("Stopped by staff")}
TRANSFERS_SHOWN = 100


@admin.register(Table, site=site)
class Tables(ReadOnlyAdmin):
    title, icon, position = _("Tables"), "playing_cards", 30
    when_empty = _("Nobody has opened a table yet. Open one from the lobby.")
    filters = TableFilters
    detail_template = "staff/table.html"
    ordering = ["-created_at"]
    list_display = ("table", "stage", "chips", "rule_set", "players", "opened")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        seats = Seat.objects.select_related("user").defer("user__password").order_by("number")
        return Table.objects.defer("state").prefetch_related(Prefetch("seats", seats))

    @admin.display(description=_("Table"))
    def table(self, table: Table) -> str:
        return cells.table(table.pk)

    @admin.display(description=_("Status"))
    def stage(self, table: Table) -> str:
        return cells.table_status(table.status)

    @admin.display(description=_("Stake"))
    def chips(self, table: Table) -> str:
        return cells.chips(table.stake)

    @admin.display(description=_("Game"))
    def rule_set(self, table: Table) -> str:
        return labels.game_name(table.rules, table.scoring)

    @admin.display(description=_("Players"))
    def players(self, table: Table) -> str:
        def sitter(seat: Seat) -> tuple[str, str]:
            net = f" {table_tags.signed_chips(seat.net)}" if seat.net else ""
            return cells.player(seat.user) or (gettext("Bot") if seat.bot else gettext("Guest")), net

        return format_html_join(", ", "{}{}", map(sitter, table.seats.all()))

    @admin.display(description=_("Opened"))
    def opened(self, table: Table) -> str:
        return cells.time(table.created_at)

    def row_title(self, row: Table) -> str:
        return gettext("Table %(id)s") % {"id": row.pk}

    def details(self, request: HttpRequest, row: Table) -> dict[str, Any]:
        transfers = with_holders(Transfer.objects.filter(table=row.pk)).order_by("-pk")[:TRANSFERS_SHOWN]
        context = {
            "status": cells.table_status(row.status),
            "is_open": row.status in OPEN,
            "is_set_aside": row.status == SET_ASIDE,
            "can_be_paid": row.status == SET_ASIDE and quarantine.can_be_paid(row),
            "transfers": [(each, cells.account(each.source), cells.account(each.target)) for each in transfers],
        }
        # Read before the state, which then names everyone who played them.
        records = selectors.records(row.pk)
        try:
            state = store.read(row.pk)
        except ValueError:
            return context
        # The template gets no state object, so it cannot show more than a watcher sees.
        public = serializers.public(state, timing.now_ms())
        if sealed := not visibility.may_see(state, request.user.pk):
            records, public["top"] = [], None
        users = {seat.number: seat.user for seat in row.seats.all()}
        seats = [seat and seat | {"user": users.get(number)} for number, seat in enumerate(public["seats"])]
        return context | {
            "public": public,
            "sealed": sealed,
            "terms": labels.terms_in_words(
                row.rules, state.terms, stake=row.stake, turn_ms=state.turn_ms(timing.pace().turn)
            ),
            "ending": ENDINGS.get(public["ending"]),
            "seats": seats,
            "deals": [_deal(record, seats, row.stake) for record in records],
        }

    def more_urls(self) -> list[URLPattern]:
        return [self.route(f"{ROW}/stop/", self.stop_view, "stop", needs="tables.stop_table")]

    def _try_to_pay(self, request: HttpRequest, table: Table) -> HttpResponse:
        def pay(reason: str) -> str:
            actions.try_to_pay(caller(request), table.pk, reason=reason)
            return gettext(
                "The payout is tried again. If the fault is still there, the table is set aside again in a moment."
            )

        effect = gettext(
            "For a table that was set aside, once its fault is mended. Its finished deals are paid and rated."
        )
        form, title = forms.ReasonForm(request.POST or None), gettext("Pay table %(id)s") % {"id": table.pk}
        return self.ask(request, table, form, pay, title=title, effect=effect, button=gettext("Pay its deals"))

    def stop_view(self, request: HttpRequest, table: Table) -> HttpResponse:
        if "pay" in request.GET:
            return self._try_to_pay(request, table)
        if table.status == SET_ASIDE:
            return self._return_buy_ins(request, table)

        def stop(reason: str) -> str:
            stopped = actions.stop_table(caller(request), table.pk, reason=reason)
            return (
                gettext("The table is stopped. Its buy-ins go back in a moment.")
                if stopped
                else gettext("The table has ended.")
            )

        effect = gettext("Finished deals are paid, a deal in progress counts for nothing, and the buy-ins go back.")
        form, title = forms.ReasonForm(request.POST or None), gettext("Stop table %(id)s") % {"id": table.pk}
        return self.ask(
            request, table, form, stop, title=title, effect=effect, button=gettext("Stop and settle"), grave=True
        )

    def _return_buy_ins(self, request: HttpRequest, table: Table) -> HttpResponse:
        def give_back(reason: str) -> str:
            actions.return_buy_ins(caller(request), table.pk, reason=reason)
            return gettext("The table is ended, and its buy-ins are returned.")

        effect = gettext(
            "Each seat gets its buy-in back and no deal is paid. If the escrow is short, the house makes it good."
        )
        form, title = forms.ReasonForm(request.POST or None), gettext("End table %(id)s") % {"id": table.pk}
        return self.ask(
            request, table, form, give_back, title=title, effect=effect, button=gettext("Return the buy-ins")
        )


def _deal(record: serializers.Json, seats: list[serializers.Json], stake: int) -> serializers.Json:
    won = nets(record, stake)
    return record | {
        "winner": seats[record["winner"]]["name"],
        "hands": [(seats[seat]["name"], hand, won[seat]) for seat, hand in enumerate(record["hands"])],
        "payments": labels.payment_lines(payments_in(record), [seat["name"] for seat in seats], stake),
        "moves": [move | {"name": seats[move["seat"]]["name"]} for move in record["moves"]],
    }
