"""How players, tables, amounts and times are shown in lists."""

from datetime import datetime

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from ledger.models import Account
from tables.templatetags import table_tags

from .filters import STATUSES

ACCOUNTS = {"wallet": _("Wallet"), "escrow": _("Escrow"), "house": _("House"), "mint": _("Mint")}
TONES = {"playing": "good", "waiting": "info", "finished": "warn", "set_aside": "bad"}


def link(page: str, pk: object, text: object) -> SafeString:
    return format_html('<a class="link" href="{}">{}</a>', reverse(f"admin:{page}_change", args=[pk]), text)


def player(user: User | None) -> str:
    return link("accounts_user", user.pk, user.username) if user else ""


def table(table_id: str) -> str:
    return link("tables_table", table_id, format_html("<code>{}</code>", table_id)) if table_id else ""


def gathering(gathering_id: str) -> str:
    return (
        link("gatherings_gathering", gathering_id, format_html("<code>{}</code>", gathering_id)) if gathering_id else ""
    )


def account(holder: Account) -> str:
    if holder.kind == Account.Kind.WALLET and hasattr(holder, "user"):
        return player(holder.user)
    return format_html('<span class="quiet">{}</span>', ACCOUNTS[holder.kind])


def chips(amount: int) -> SafeString:
    return format_html('<span class="number">{}</span>', table_tags.chips(amount))


def time(at: datetime | None) -> str:
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), f"{at:%Y-%m-%d %H:%M}") if at else ""


def badge(text: StrOrPromise, tone: str = "") -> SafeString:
    return format_html('<span class="badge {}">{}</span>', tone, text)


def player_status(user: User) -> SafeString:
    if user.deleted_at:
        return badge(gettext("Deleted"))
    if not user.is_active:
        return badge(gettext("Suspended"), "bad")
    if user.is_program:
        return badge(gettext("Program"))
    return (
        badge(gettext("Staff"), "info")
        if user.is_staff
        else badge(gettext("Guest"))
        if user.is_guest
        else badge(gettext("Active"), "good")
    )


def table_status(status: str) -> SafeString:
    return badge(STATUSES[status], TONES.get(status, ""))
