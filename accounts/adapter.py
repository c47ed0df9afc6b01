"""Where allauth meets guests, wallets and Vietnamese names."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import messages
from django.core.validators import MaxLengthValidator
from django.http import HttpRequest
from django.utils.translation import gettext as _

from . import names
from .models import User

logger = logging.getLogger(__name__)

LONGEST_EMAIL = 254  # the column's width; the form's field allows more
QUIET_MESSAGES = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class AccountAdapter(DefaultAccountAdapter):
    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = names.tidy(username)
        names.validate(name)
        if not shallow and User.objects.named(name).exists():
            raise forms.ValidationError(_("That name is taken. Choose another."))
        return name

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        if typed := credentials.get("username"):
            stored = User.objects.named(typed).values_list("username", flat=True).first()
            credentials["username"] = stored or names.tidy(typed)
        return super().authenticate(request, **credentials)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Failures count against the account, so that no other spelling of its name or address wins more guesses."""
        typed = names.tidy(credentials.get("email") or credentials.get("username") or "")
        if "@" in typed:
            # An address that waits to be confirmed signs in too.
            owners = EmailAddress.objects.filter(email=typed.lower()).order_by("-verified", "pk").values_list("user")
            found = User.objects.filter(email=typed.lower()).values_list("pk").first() or owners.first()
        else:
            found = User.objects.named(typed).values_list("pk").first()
        return str(found[0]) if found else f"unknown:{names.key(typed)}"

    def is_safe_url(self, url: str) -> bool:
        try:
            return bool(super().is_safe_url(url))
        except ValueError:  # no URL at all, such as //[
            return False

    def clean_email(self, email: str) -> str:
        MaxLengthValidator(LONGEST_EMAIL)(email)
        return email

    def new_user(self, request: HttpRequest) -> User:
        """A guest signs up in their own row, and so keeps their seat and history."""
        return User.objects.get(pk=request.user.pk) if request.user.is_authenticated else User()

    def save_user(self, request: HttpRequest, user: User, form: forms.Form, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        user.register()
        return user

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> Any:
        if User.objects.filter(email=email_address.email).exclude(pk=email_address.user_id).exists():
            messages.error(request, _("Another account has that email address."))
            return False
        return super().confirm_email(request, email_address)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            # The account is made by now, so an error page would only hide that from its owner.
            logger.error("Mail could not be sent. Check EMAIL_URL. %s", error)
            messages.error(self.request, _("The mail could not be sent. Ask for it again later."))

    def format_email_subject(self, subject: str) -> str:
        return f"[Tiến Lên] {subject}"

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in QUIET_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)
