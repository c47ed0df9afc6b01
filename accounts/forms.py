from typing import Any

from allauth.account import forms as allauth_forms
from django.utils.translation import gettext_lazy as _

TYPED_LENGTH = 254  # room for decomposed accents and stray spaces; the name's own limit comes after tidying


class SignupForm(allauth_forms.SignupForm):
    field_order = ["username", "email", "password1", "password2"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        name = self.fields["username"]
        self.fields["username"] = type(name)(label=_("Name"), max_length=TYPED_LENGTH)
        self.fields["username"].help_text = _("Other players see it at the table.")
        self.fields["username"].widget.attrs["autocomplete"] = "username"
        self.fields["email"].help_text = _("Only for resetting your password.")
        self.fields["password1"].help_text = _("At least 8 characters.")


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Name or email")
        self.fields["password"].help_text = ""
