"""The log's details are stored in English, and shown in their reader's language."""

import re
from collections.abc import Iterable, Mapping

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from staff.forms import MUTE_HOURS, ROLE_NAMES
from staff.models import StaffAction
from staff.tournament_form import REPEATS

from .filters import PlayerFilters, TransferFilters

Kind = StaffAction.Kind

ROLES = ROLE_NAMES | {"Player": _("Player"), "Staff": _("Staff")}
PHRASES: dict[str, Mapping[str, StrOrPromise]] = {
    Kind.ROLE: ROLES,
    Kind.STOP: {"Tried again": _("Tried again"), "Buy-ins returned": _("Buy-ins returned")},
    Kind.SCHEDULE: {stored: words for stored, words in REPEATS.items() if stored},
    Kind.RESCHEDULE: {stored: words for stored, words in REPEATS.items() if stored},
    Kind.MUTE: {f"{hours} h": words for hours, words in MUTE_HOURS.items()},
}
EXPORTS = {"balances": _("Balances"), "transfers": _("Transfers"), "a search": _("a search")}


def beside(actions: Iterable[StaffAction]) -> list[tuple[StaffAction, str]]:
    return [(action, in_words(action)) for action in actions]


def in_words(action: StaffAction) -> str:
    if action.kind == Kind.EXPORT:
        return ", ".join(str(EXPORTS.get(part) or _filter_in_words(part)) for part in action.detail.split(", "))
    if phrases := PHRASES.get(action.kind):
        return re.sub(rf"\b({'|'.join(phrases)})\b", lambda found: str(phrases[found[0]]), action.detail)
    return action.detail


def _filter_in_words(stored: str) -> str:
    name, _, value = stored.partition(" ")
    field = (PlayerFilters.base_fields | TransferFilters.base_fields).get(name)
    if field is None:
        return stored
    choices = dict(field.choices) if isinstance(field, forms.ChoiceField) else {}  # type: ignore[arg-type]
    return f"{field.label}: {choices.get(value, value)}"
