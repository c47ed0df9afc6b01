"""The forms on which staff act."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts import names
from gatherings.models import Gathering, Member
from ledger.models import REASON_LENGTH
from staff.groups import MANAGERS, SUPERUSERS, SUPPORT
from tables.chat import tidy

from . import amounts

NO_ROLE = "none"
ROLE_NAMES = {SUPPORT: _("Support"), MANAGERS: _("Managers"), SUPERUSERS: _("Superuser")}


ANNOUNCED_MINUTES = {15: _("15 minutes"), 60: _("An hour"), 1_440: _("A day"), 10_080: _("A week")}
MUTE_HOURS = {1: _("An hour"), 24: _("A day"), 168: _("A week"), 720: _("30 days"), 8_760: _("A year")}


class ReasonField(forms.CharField):
    def __init__(self, help_text: StrOrPromise) -> None:
        required = {"required": _("Give a reason.")}
        super().__init__(label=_("Reason"), max_length=REASON_LENGTH, help_text=help_text, error_messages=required)
        # A browser would cut a pasted reason short without a word.
        self.widget.attrs = {"autocomplete": "off"}

    def to_python(self, value: Any) -> str:
        return names.tidy(super().to_python(value) or "")


class ReasonForm(forms.Form):
    reason = ReasonField(_("It goes in the staff log. The player does not see it."))


class ReversalForm(forms.Form):
    reason = ReasonField(_("The player sees it on their statement."))


class AdjustmentForm(ReversalForm):
    amount = forms.CharField(
        label=_("Amount"),
        help_text=_("1,000 gives a thousand chips and -1,000 takes them. At most a million at once."),
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )
    field_order = ["amount", "reason"]

    def clean_amount(self) -> int:
        return amounts.parse(self.cleaned_data["amount"])


class ConfirmationForm(AdjustmentForm):
    key = forms.UUIDField()


class RoleForm(ReasonForm):
    group = forms.ChoiceField(
        label=_("Role"),
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose a role.")},
        choices=[
            (NO_ROLE, _("Player: no dashboard")),
            (SUPPORT, _("Support: reads everything, changes nothing")),
            (MANAGERS, _("Managers: also moderates, adjusts, resets passwords, runs the site and exports")),
            (SUPERUSERS, _("Superuser: also gives roles")),
        ],
    )
    field_order = ["group", "reason"]

    def clean_group(self) -> str:
        group: str = self.cleaned_data["group"]
        return "" if group == NO_ROLE else group


class MemberChoice(forms.ModelChoiceField[Member]):
    def label_from_instance(self, obj: Member) -> str:
        return str(obj.user)


class HostForm(ReasonForm):
    field_order = ["member", "reason"]

    def __init__(self, gathering: Gathering, *args: Any) -> None:
        super().__init__(*args)
        members = gathering.members.able().people().select_related("user").order_by("joined_at")
        self.fields["member"] = MemberChoice(members, label=_("Host"), required=False, empty_label=_("As it is"))
        self.order_fields(self.field_order)


class ShownReasonForm(forms.Form):
    reason = ReasonField(_("The player sees it, so write in their language."))


class MuteForm(ShownReasonForm):
    hours = forms.TypedChoiceField(label=_("For"), coerce=int, initial=24, choices=MUTE_HOURS)
    field_order = ["hours", "reason"]


class Line(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class SiteForm(forms.Form):
    name = Line(label=_("Name of the site"), max_length=30)
    contact = Line(
        label=_("Contact"), max_length=300, required=False, help_text=_("An address or a link. Anyone can read it.")
    )
    about = forms.CharField(label=_("About, in English"), max_length=4_000, required=False, widget=forms.Textarea)
    about_vi = forms.CharField(label=_("About, in Vietnamese"), max_length=4_000, required=False, widget=forms.Textarea)


class AnnouncementForm(forms.Form):
    announcement = Line(label=_("In English"), max_length=300, required=False)
    announcement_vi = Line(label=_("In Vietnamese"), max_length=300, required=False)
    minutes = forms.TypedChoiceField(label=_("For"), coerce=int, initial=60, choices=ANNOUNCED_MINUTES)
