"""Signing in through Google or Facebook."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from allauth.socialaccount import forms as social_forms
from allauth.socialaccount import views
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.signals import social_account_removed
from django import forms
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import registered
from accounts.forms import TYPED_LENGTH
from accounts.mail import addresses
from accounts.models import User

GMAIL = ("@gmail.com", "@googlemail.com")


class SocialAdapter(DefaultSocialAccountAdapter):
    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        """Only an address that is proven both there and here joins two accounts."""
        if sociallogin.state.get("process") == "connect":
            return None
        owner = addresses.owner_of(_proven_address(sociallogin))
        return (owner, owner.email) if owner and owner.joins_by_address else None

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if not registered(request):
            # allauth would sign a guest out, or tie the other site's account to them.
            request.keeps_guest = True  # type: ignore[attr-defined]
            sociallogin.state["process"] = "login"
        # Nothing that the other site tells of a person is kept.
        sociallogin.account.extra_data, sociallogin.token = {}, None
        SocialAccount.objects.filter(pk=sociallogin.account.pk or 0).update(extra_data={})

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        # Google answers only for the mailboxes that it hosts. Any other it checked once, perhaps for an earlier owner.
        for address in sociallogin.email_addresses:
            hosted = address.email.lower().endswith(GMAIL) or bool(sociallogin.account.extra_data.get("hd"))
            address.verified = address.verified and hosted
        user: User = sociallogin.user
        name = data.get("name") or " ".join(filter(None, (data.get("first_name"), data.get("last_name"))))
        user.username = name[:30]
        return user

    def new_user(self, request: HttpRequest, sociallogin: SocialLogin) -> User:
        return User()

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("socialaccount_connections")


@receiver(social_account_removed)
def _stay_disconnected(socialaccount: SocialAccount, **_: Any) -> None:
    if socialaccount.provider == "google":
        User.objects.filter(pk=socialaccount.user_id).update(joins_by_address=False)


class NameForm(social_forms.SignupForm):
    """All that is asked of someone new."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        name = forms.CharField(
            label=_("Name"), max_length=TYPED_LENGTH, help_text=_("Other players see it at the table.")
        )
        self.fields = {"username": name}

    @property
    def address_in_use(self) -> bool:
        """Only the mailbox's owner is told."""
        email = _proven_address(self.sociallogin)
        return bool(email and addresses.signing_in_with(email))

    def save(self, request: HttpRequest) -> User:
        """A guest signs up in their own row. The other site's account is tied in the same transaction as the chips."""
        user: User = get_adapter().new_user(request)
        account = self.sociallogin.account
        user.username = self.cleaned_data["username"]
        email = _proven_address(self.sociallogin)
        user.email = "" if addresses.owner_of(email) else email
        user.password = user.password or "!"  # a guest's is kept, and with it their sign-in
        try:
            with transaction.atomic():
                user.register()
                SocialAccount.objects.create(user=user, provider=account.provider, uid=account.uid)
                if user.email:
                    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
        except IntegrityError:
            raise ValidationError(_("That name or email address has just been taken.")) from None
        self.sociallogin.user = user
        return user


class SignupView(views.SignupView):
    def form_valid(self, form: NameForm) -> Any:
        if registered(self.request):
            return redirect("lobby")
        if too_many := ratelimit.consume_or_429(self.request, action="signup"):
            return too_many
        try:
            return super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)


def _proven_address(sociallogin: SocialLogin) -> str:
    return next((each.email.strip().lower() for each in sociallogin.email_addresses if each.verified), "")
