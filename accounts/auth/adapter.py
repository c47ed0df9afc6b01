"""Where allauth meets guests, wallets and Vietnamese names."""

import logging
from functools import cache
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.account.signals import authentication_step_completed
from allauth.core.internal.httpkit import clean_client_ip
from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.core.validators import MaxLengthValidator
from django.db import IntegrityError
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import names
from accounts.mail import addresses, outbox
from accounts.models import User
from accounts.moderation import sanctions
from accounts.signals import guest_signed_in
from plumbing import site_info

from . import passwords
from .access import SUSPENDED, signed_in, suspended, with_next

logger = logging.getLogger(__name__)

LONGEST_EMAIL = 254  # the column's width; the form's field allows more
QUIET_MESSAGES = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")
UNCONFIRMED = "unconfirmed_user"  # in the session: who may not sign in until their address is confirmed
WAS_GUEST = "was_guest"  # in the session, during a second step


@receiver(authentication_step_completed)
def _forget_what_was_typed(request: HttpRequest, user: User, **_: Any) -> None:
    """allauth keeps it in the session, where it would outlast a deleted account."""
    for record in get_authentication_records(request, user):
        for personal in ("username", "email", "uid"):
            record.pop(personal, None)


@cache
def _warn_of_fewer_proxies(found: int, counted: int) -> None:
    logger.warning("TIENLEN_PROXY_COUNT is %d, but a request came through %d. Correct it.", counted, found)


def _accounts_called(typed: str) -> list[User]:
    if "@" in typed:
        return addresses.signing_in_with(typed)
    return list(User.objects.named(typed) or User.objects.once_named(typed)[:1])


def _must_confirm_first(user: User) -> bool:
    """A superuser needs no confirmed address, so that they can sign in while mail is broken."""
    return settings.TIENLEN_CONFIRM_EMAIL and not user.is_superuser and not addresses.confirmed(user)


class AccountAdapter(DefaultAccountAdapter):
    def clean_username(self, username: str, shallow: bool = False, *, program: bool = False) -> str:
        name = names.tidy(username)
        names.validate(name, program=program)
        if not shallow and (User.objects.named(name).exists() or User.objects.once_named(name).exists()):
            raise forms.ValidationError(_("That name is taken. Choose another."))
        if not shallow and User.objects.has_look_alike(name):
            raise forms.ValidationError(_("That name looks too much like another player's. Choose another."))
        return name

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        typed = names.tidy(credentials.get("username") or credentials.get("email") or "")
        passwords.normal(credentials["password"])  # so that too long a one is refused whoever it is for
        accounts, password = _accounts_called(typed), credentials["password"]
        if len(accounts) > 1:  # they have typed one address
            accounts = [user for user in accounts if user.check_password(password)] or accounts
        name = accounts[0].username if accounts else typed
        return super().authenticate(request, username=name, password=password, typed=typed)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Failures count against the account, so that no other spelling of its name or address wins more guesses."""
        typed = credentials.get("typed") or names.tidy(credentials.get("email") or credentials.get("username") or "")
        return next((str(user.pk) for user in _accounts_called(typed)), f"unknown:{names.key(typed)}")

    def get_client_ip(self, request: HttpRequest) -> str:
        """allauth raises an error where fewer proxies have added to the header than were counted on."""
        counted = settings.ALLAUTH_TRUSTED_PROXY_COUNT
        forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if forwarded[0] and len(forwarded) < counted:
            _warn_of_fewer_proxies(len(forwarded), counted)
        furthest = forwarded[-counted:][0] if counted else ""
        return str(clean_client_ip(furthest) or request.META.get("REMOTE_ADDR") or "127.0.0.1")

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
        """The password is hashed first, as the transaction holds up every table."""
        super().save_user(request, user, form, commit=False)
        try:
            user.register()
        except IntegrityError:
            raise forms.ValidationError(_("That name is taken. Choose another.")) from None
        return user

    def clean_password(self, password: str, user: User | None = None) -> str:
        return str(super().clean_password(passwords.normal(password), user))

    def set_password(self, user: User, password: str) -> None:
        """The password alone: a suspension that came while it was hashed must stand."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        by_password = "sociallogin" not in (options["signal_kwargs"] or {})
        if by_password and user.is_active and _must_confirm_first(user):
            request.session[UNCONFIRMED] = user.pk
            if address := addresses.unconfirmed(user):
                addresses.send_link(request, address)
            return redirect(with_next(reverse("account_email_verification_sent"), request))
        # allauth asks for a second step only of someone who is not signed in, so a guest steps aside for it.
        guest = signed_in(request)
        if guest and guest.is_guest and guest != user and user.is_active and is_mfa_enabled(user):
            with sanctions.remembering_a_mute(request):
                logout(request)
            request.session[WAS_GUEST] = guest.pk
        return super().pre_login(request, user, **options)

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        if options["signup"] and (address := addresses.unconfirmed(user)):
            addresses.send_link(request, address)
        return super().post_login(request, user, **options)

    def login(self, request: HttpRequest, user: User) -> None:
        """However a guest signs in, the account takes their seat."""
        before = signed_in(request) or User.objects.filter(pk=request.session.pop(WAS_GUEST, 0)).first()
        with sanctions.remembering_a_mute(request):
            super().login(request, user)
        if before and before.is_guest and before != user:
            guest_signed_in.send(User, guest=before, account=user)

    def logout(self, request: HttpRequest) -> None:
        if not getattr(request, "keeps_guest", False):
            with sanctions.remembering_a_mute(request):
                super().logout(request)

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Whoever borrows a phone must not add a way in of their own."""
        if app == "allauth.socialaccount":
            return bool(self.request.user.has_usable_password())
        return bool(super().is_reauthentication_required(app=app, **kwargs))

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return not suspended(request)

    def respond_user_inactive(self, request: HttpRequest, user: User) -> Any:
        request.session[SUSPENDED] = user.pk
        return super().respond_user_inactive(request, user)

    def send_confirmation_mail(self, request: HttpRequest, emailconfirmation: Any, signup: bool) -> None:
        """Only the mailbox learns that its address has an account already."""
        email = emailconfirmation.email_address.email
        if addresses.owner_of(email):
            self.send_account_already_exists_mail(email)
        else:
            super().send_confirmation_mail(request, emailconfirmation, signup)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        """Links carry the way back to the table, as they are often opened in another browser."""
        return with_next(super().get_email_confirmation_url(request, emailconfirmation), request)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return with_next(super().get_reset_password_from_key_url(key), self.request)

    def send_notification_mail(
        self, template_prefix: str, user: User, context: dict[str, Any] | None = None, email: str | None = None
    ) -> None:
        """allauth would greet whoever is signed in, which after a reset is nobody."""
        super().send_notification_mail(template_prefix, user, {"user": user, **(context or {})}, email)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        message = self.render_mail(template_prefix, email, context)
        outbox.queue(to=email, subject=message.subject, body=message.body)

    def format_email_subject(self, subject: str) -> str:
        return f"[{site_info.current().name}] {subject}"

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in QUIET_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)
