"""The pages about an account's address and password, where this site needs them to differ from allauth's."""

from typing import Any

from allauth.account import views
from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from . import addresses, mail_news
from .access import account_required, caller, registered, with_next
from .adapter import UNCONFIRMED
from .forms import ChangeEmailForm
from .models import User


@require_http_methods(["GET", "HEAD", "POST"])
@account_required
def email(request: HttpRequest) -> HttpResponse:
    return _address_page(request, caller(request), "account/email_change.html")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def check_your_mail(request: HttpRequest) -> HttpResponse:
    """Where someone who cannot sign in yet asks for the link again, or corrects the address."""
    user = User.objects.filter(pk=request.session.get(UNCONFIRMED) or 0, is_active=True).first()
    if user is None:
        return render(request, "account/verification_sent.html")
    if addresses.proven(user):
        return redirect(with_next(reverse("account_login"), request))
    return _address_page(request, user, "account/verification_sent.html")


@require_safe
def mail_trouble(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"trouble": mail_news.trouble(mail_news.awaited(request))})


def _address_page(request: HttpRequest, user: User, template: str) -> HttpResponse:
    if too_many := ratelimit.consume_or_429(request, action="manage_email", user=user):
        return too_many  # type: ignore[no-any-return]
    waiting = addresses.unproven(user)
    form = ChangeEmailForm(user, request.POST if "action_add" in request.POST else None)
    if "action_send" in request.POST and waiting:
        addresses.send_link(request, waiting)
    elif "action_remove" in request.POST:
        addresses.cancel_change(user)
    elif form.is_valid():
        try:
            addresses.change(request, user, form.cleaned_data["email"])
        except ValidationError as refusal:
            form.add_error("email", refusal)
    if request.method == "POST" and not form.errors:
        return redirect(request.get_full_path())
    context = {"form": form, "proven": addresses.proven(user), "waiting": waiting}
    return render(request, template, context | {"mail_to": waiting and waiting.email})


class KeepsGuests:
    """allauth signs out whoever opens another account's link, which would cost a guest their seat for good."""

    request: HttpRequest

    def logout(self) -> None:
        if registered(self.request):
            super().logout()  # type: ignore[misc]


class ConfirmEmailView(KeepsGuests, views.ConfirmEmailView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            owner = self.get_object().email_address.user
        except Http404:
            return self.get(request)  # says that the link is used or too old
        # Else a stranger whose address was typed by mistake could make it the account's, and reset the password.
        if addresses.proven(owner) and request.user != owner:
            self.logout()
            messages.info(request, _("Sign in to the account, to confirm its new address."))
            return redirect_to_login(request.get_full_path())
        return super().dispatch(request, *args, **kwargs)

    def get_redirect_url(self) -> str:
        if registered(self.request):
            return str(get_next_redirect_url(self.request) or reverse("lobby"))
        return with_next(reverse("account_login"), self.request)


class PasswordResetView(views.PasswordResetView):
    def get_success_url(self) -> str:
        return with_next(reverse("account_reset_password_done"), self.request)


class PasswordResetFromKeyView(KeepsGuests, views.PasswordResetFromKeyView):
    def get_success_url(self) -> str:
        return with_next(reverse("account_reset_password_from_key_done"), self.request)
