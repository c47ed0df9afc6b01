from typing import Any
from uuid import uuid4

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import caller
from accounts.mail import addresses
from accounts.models import User
from ledger.selectors import statement
from players.personal_data import explained
from staff import exports, forms
from staff.dashboard import cells, log_details
from staff.dashboard.exporting import ExportingAdmin
from staff.dashboard.filters import PlayerFilters
from staff.dashboard.readonly import ROW, SUPERUSER
from staff.dashboard.site import site
from staff.models import StaffAction
from staff.services import actions
from tables import selectors
from tables.templatetags.table_tags import signed_chips

from .sanctions import SanctionsAdmin

LINES_A_PAGE = 50
ACTIONS_SHOWN = 10


@admin.register(User, site=site)
class Players(SanctionsAdmin, ExportingAdmin):
    title, icon, position = _("Players"), "group", 10
    when_empty = _("Nobody has signed up yet. To try the dashboard, fill the site with “manage.py demo”.")
    filters = PlayerFilters
    detail_template = "staff/player.html"
    file_name = "balances"
    paginator = Paginator
    list_display = ("name", "balance", "email", "status", "signed_up", "seen")
    sortable_by = ("name", "balance", "signed_up", "seen")

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.defer("password").select_related("wallet")

    def chunks(self, rows: QuerySet[User]) -> exports.Chunks:
        return exports.balances(rows)

    @admin.display(ordering="plain_name", description=_("Name"))
    def name(self, player: User) -> str:
        return cells.player(player)

    @admin.display(ordering="-wallet__balance", description=_("Balance"))
    def balance(self, player: User) -> str:
        return cells.chips(player.wallet.balance) if player.wallet else ""

    @admin.display(description=_("Status"))
    def status(self, player: User) -> str:
        return cells.player_status(player)

    @admin.display(ordering="-registered_at", description=_("Signed up"))
    def signed_up(self, player: User) -> str:
        return cells.time(player.registered_at)

    @admin.display(description=_("Last seen"), ordering="-last_seen")
    def seen(self, player: User) -> str:
        return cells.time(player.last_seen)

    def details(self, request: HttpRequest, row: User) -> dict[str, Any]:
        page = Paginator(statement(row.wallet_id), LINES_A_PAGE).get_page(request.GET.get("p"))
        staff = User.objects.in_bulk({line["staff_id"] for line in page} - {None})
        log = StaffAction.objects.filter(player=row).select_related("staff").order_by("-pk")
        return {
            "status": cells.player_status(row),
            "address_confirmed": addresses.confirmed(row) is not None,
            "role": forms.ROLE_NAMES.get(role := actions.role_of(row), role),
            "holdings": selectors.holdings(row),
            "totals": selectors.totals(row),
            "page": page,
            "lines": [line | {"staff": staff.get(line["staff_id"])} for line in explained(row, page)],
            "log": log_details.beside(log[:ACTIONS_SHOWN]),
            "former_names": row.former_names.order_by("pk"),
        }

    def more_urls(self) -> list[URLPattern]:
        return [
            *super().more_urls(),
            self.route(f"{ROW}/adjust/", self.adjust_view, "adjust", needs="accounts.adjust_balance"),
            self.route(f"{ROW}/restore/", self.restore_view, "restore", needs="accounts.suspend_user"),
            self.route(f"{ROW}/reset-link/", self.reset_link_view, "resetlink", needs="accounts.reset_password"),
            self.route(f"{ROW}/role/", self.role_view, "role", needs=SUPERUSER),
        ]

    def adjust_view(self, request: HttpRequest, player: User) -> HttpResponse:
        """The form, then a review that carries the transfer's key, then the transfer.

        Only the last step posts, so Back finds nothing to send again.
        """
        if player.wallet is None or player.deleted_at:
            messages.error(request, gettext("This account has no wallet to adjust."))
            return redirect(self.row_url(player))
        given = request.POST or request.GET
        form, balance = forms.AdjustmentForm(given or None), player.wallet.balance
        confirmation = forms.ConfirmationForm(given)
        key = confirmation.cleaned_data["key"] if confirmation.is_valid() else uuid4()
        page = {"player": player, "balance": balance, "back": self.row_url(player), "key": key}
        if not request.POST and actions.was_made(key):
            messages.info(request, gettext("That adjustment has been made. It is on the statement below."))
            return redirect(self.row_url(player))
        if form.is_valid() and "edit" not in given:
            amount = form.cleaned_data["amount"]
            if request.POST and confirmation.is_valid():
                try:
                    actions.adjust(caller(request), player, **confirmation.cleaned_data)
                except ValidationError as refusal:
                    form.add_error(None, refusal)
                    page["key"] = uuid4()
                else:
                    messages.success(
                        request,
                        gettext("The balance of %(name)s was adjusted by %(amount)s.")
                        % {"name": player.username, "amount": signed_chips(amount)},
                    )
                    return redirect(self.row_url(player))
            elif balance + amount < 0:
                form.add_error("amount", actions.overdraft(player, balance=balance, taken=-amount))
            else:
                review = {**form.cleaned_data, "after": balance + amount, "taken": -amount}
                return self.render(request, "staff/review.html", gettext("Confirm the adjustment"), **page, **review)
        return self.render(
            request,
            "staff/adjust.html",
            gettext("Adjust the balance of %(name)s") % {"name": player.username},
            form=form,
            **page,
        )

    def restore_view(self, request: HttpRequest, player: User) -> HttpResponse:
        def restore(reason: str) -> str:
            actions.set_suspended(caller(request), player, suspended=False, reason=reason)
            return gettext("%(name)s is restored.") % {"name": player.username}

        words: dict[str, Any] = {
            "title": gettext("Restore %(name)s") % {"name": player.username},
            "effect": gettext("They can sign in and play."),
            "button": gettext("Restore"),
        }
        return self.ask(request, player, forms.ReasonForm(request.POST or None), restore, **words)

    def reset_link_view(self, request: HttpRequest, player: User) -> HttpResponse:
        def make(reason: str) -> str:
            link = request.build_absolute_uri(actions.reset_link(caller(request), player, reason=reason))
            words = gettext('Give this link to {} alone. It is not shown again: <code class="secret">{}</code>')
            return format_html(words, player.username, link)

        words: dict[str, Any] = {
            "title": gettext("Reset link for %(name)s") % {"name": player.username},
            "effect": gettext(
                "Whoever opens the link can choose the account's password, so be sure of who is asking."
                " It works once, for three days, or until the player next signs in."
            ),
            "button": gettext("Make the link"),
        }
        return self.ask(request, player, forms.ReasonForm(request.POST or None), make, **words)

    def role_view(self, request: HttpRequest, player: User) -> HttpResponse:
        def change(group: str, reason: str) -> str:
            actions.set_role(caller(request), player, group=group, reason=reason)
            return gettext("The role of %(name)s is saved.") % {"name": player.username}

        role = actions.role_of(player)
        form = forms.RoleForm(request.POST or None, initial={"group": role if player.is_staff else forms.NO_ROLE})
        effect = gettext("This replaces their present role.")
        return self.ask(
            request,
            player,
            form,
            change,
            title=gettext("Role of %(name)s") % {"name": player.username},
            effect=effect,
            button=gettext("Save"),
        )
