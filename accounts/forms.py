from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.account.fields import EmailField, PasswordField
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from . import addresses, mail_news, outbox, passwords
from .models import Token, User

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


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Name or email")
        self.fields["password"].help_text = ""


class ChangePasswordForm(NewPassword, allauth_forms.ChangePasswordForm):
    pass


class SetPasswordForm(NewPassword, allauth_forms.SetPasswordForm):
    pass


class ResetPasswordKeyForm(NewPassword, allauth_forms.ResetPasswordKeyForm):
    def save(self) -> None:
        """Whoever made the account never proved its address, and may be someone else: their other ways in go."""
        if not addresses.proven(self.user):
            SocialAccount.objects.filter(user=self.user).delete()
            Token.objects.filter(program__owner=self.user).delete()
        super().save()


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    def clean_email(self) -> str:
        """allauth would also write to an address that an account is only changing to."""
        email: str = super().clean_email()
        self.users = list(User.objects.filter(email=email, is_active=True))
        return email

    def save(self, request: HttpRequest, **kwargs: Any) -> Any:
        mail_news.await_mail(request, self.cleaned_data["email"])
        if not self.users:
            outbox.queue_decoy(self.cleaned_data["email"])
        return super().save(request, **kwargs)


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


class ChangeEmailForm(PasswordCheck):
    email = EmailField(label=_("New email address"))
    field_order = ["email", "password"]

    def clean_email(self) -> str:
        email: str = get_adapter().clean_email(self.cleaned_data["email"])
        waiting = addresses.unproven(self.user)
        if email in (self.user.email, waiting and waiting.email):
            raise get_adapter().validation_error("duplicate_email")
        return email
