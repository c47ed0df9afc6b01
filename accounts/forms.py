from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.account.fields import EmailField, PasswordField
from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from .auth import passwords
from .mail import addresses, delivery, outbox
from .models import User
from .moderation import sanctions

TYPED_LENGTH = 254  # room for decomposed accents and stray spaces; the name's own limit comes after tidying


class NewPassword(forms.Form):
    """The two fields of a new password, which agree however each one's accents were typed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters.")

    def clean_password1(self) -> str:
        return passwords.normal(self.cleaned_data["password1"])

    def clean_password2(self) -> str:
        return passwords.normal(self.cleaned_data["password2"])


class SignupForm(NewPassword, allauth_forms.SignupForm):
    field_order = ["username", "email", "password1", "password2"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"] = forms.CharField(label=_("Name"), max_length=TYPED_LENGTH)
        self.fields["username"].help_text = _("Other players see it at the table.")
        self.fields["username"].widget.attrs["autocomplete"] = "username"
        self.fields["email"].help_text = _("Only for resetting your password.")

    def validate_unique_email(self, value: str) -> str:
        """Any address is taken, so that the form does not show who has an account. Only its owner can confirm it."""
        return value

    def save(self, request: HttpRequest) -> Any:
        user = super().save(request)
        if settings.TIENLEN_CONFIRM_EMAIL:
            # The new password ends a guest's session anyway, but at the next page, with all that it then holds.
            with sanctions.remembering_a_mute(request):
                logout(request)
        return user


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Name or email")
        self.fields["password"].help_text = ""

    def user_credentials(self) -> dict[str, str]:
        """The adapter tells a name from an address. allauth would keep an `email` in the session."""
        return {"username": self.cleaned_data["login"], "password": self.cleaned_data["password"]}


class ChangePasswordForm(NewPassword, allauth_forms.ChangePasswordForm):
    pass


class SetPasswordForm(NewPassword, allauth_forms.SetPasswordForm):
    pass


class ResetPasswordKeyForm(NewPassword, allauth_forms.ResetPasswordKeyForm):
    pass


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth would also write to an address that nobody has confirmed."""
        email: str = get_adapter().clean_email(self.cleaned_data["email"].lower())
        owner = addresses.owner_of(email)
        self.users = [owner] if owner and owner.is_active else []
        return email

    def save(self, request: HttpRequest, **kwargs: Any) -> Any:
        email = super().save(request, **kwargs)
        if not self.users:
            outbox.queue_decoy(email)
        delivery.await_mail(request, email)
        return email


class PasswordCheck(forms.Form):
    """Before a change that someone at a borrowed phone must not be able to make."""

    password = PasswordField(label=_("Password"), autocomplete="current-password")

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user
        if not user.has_usable_password():  # they sign in through another site
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))


class OwnersPassword(forms.Form):
    """For a link that is opened where its account is not signed in. Guesses count as they do at sign-in."""

    password = PasswordField(label=_("Password"), autocomplete="current-password")

    def __init__(self, request: HttpRequest, owner: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.owner = request, owner

    def clean_password(self) -> None:
        typed = self.cleaned_data["password"]
        if not get_adapter().authenticate(self.request, username=self.owner.username, password=typed):
            raise forms.ValidationError(_("That is not the account's password."))


class ChangeEmailForm(PasswordCheck):
    email = EmailField(label=_("New email address"))
    field_order = ["email", "password"]

    def clean_email(self) -> str:
        email: str = get_adapter().clean_email(self.cleaned_data["email"])
        waiting = addresses.unconfirmed(self.user)
        if email in (self.user.email, waiting and waiting.email):
            raise get_adapter().validation_error("duplicate_email")
        return email
