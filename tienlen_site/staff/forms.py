"""The forms on which staff act."""

from typing import Any

from django import forms

from accounts import names
from ledger.models import REASON_LENGTH

from . import amounts
from .groups import MANAGERS, SUPPORT


class ReasonField(forms.CharField):
    def __init__(self, help_text: str) -> None:
        required = {"required": "Give a reason."}
        super().__init__(max_length=REASON_LENGTH, help_text=help_text, error_messages=required)
        # A browser would cut a pasted reason short without a word.
        self.widget.attrs = {"autocomplete": "off"}

    def to_python(self, value: Any) -> str:
        return names.tidy(super().to_python(value) or "")


class ReasonForm(forms.Form):
    reason = ReasonField("It goes in the staff log. The player does not see it.")


class ReversalForm(forms.Form):
    reason = ReasonField("The player sees it on their statement.")


class AdjustmentForm(ReversalForm):
    amount = forms.CharField(
        help_text=f"1,000 gives a thousand chips and -1,000 takes them. At most {amounts.LARGEST:,} at once.",
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )
    field_order = ["amount", "reason"]

    def clean_amount(self) -> int:
        return amounts.parse(self.cleaned_data["amount"])


class ConfirmationForm(AdjustmentForm):
    key = forms.UUIDField()


class RoleForm(ReasonForm):
    group = forms.ChoiceField(
        label="Role",
        required=False,
        widget=forms.RadioSelect,
        choices=[
            ("", "Player: no dashboard"),
            (SUPPORT, "Support: reads everything, changes nothing"),
            (
                MANAGERS,
                "Managers: also adjusts, suspends, resets passwords, stops tables, runs tournaments and exports",
            ),
        ],
    )
    field_order = ["group", "reason"]
