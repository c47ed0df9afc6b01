"""The pages about an account's address and password, where this site needs them to differ from allauth's."""

from allauth.account import views
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailConfirmation
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core import ratelimit
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from .auth.access import account_required, caller, registered, with_next
from .auth.adapter import UNCONFIRMED
from .forms import ChangeEmailForm, OwnersPassword, ResetPasswordKeyForm
from .mail import addresses, delivery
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
    if addresses.confirmed(user):
        return redirect(with_next(reverse("account_login"), request))
    return _address_page(request, user, "account/verification_sent.html")


@require_safe
def mail_trouble(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"trouble": delivery.trouble(delivery.awaited(request))})


def _address_page(request: HttpRequest, user: User, template: str) -> HttpResponse:
    if too_many := ratelimit.consume_or_429(request, action="manage_email", user=user):
        return too_many  # type: ignore[no-any-return]
    waiting = addresses.unconfirmed(user)
    form = ChangeEmailForm(user, request.POST if "action_add" in request.POST else None)
    if "action_send" in request.POST and waiting:
        addresses.send_link(request, waiting)
        if back := get_next_redirect_url(request, "back"):
            return redirect(back)
    elif "action_remove" in request.POST:
        addresses.cancel_change(user)
    elif form.is_valid():
        addresses.change(request, user, form.cleaned_data["email"])
    if request.method == "POST" and not form.errors:
        return redirect(request.get_full_path())
    context = {"form": form, "confirmed": addresses.confirmed(user), "waiting": waiting}
    return render(request, template, context | {"mail_to": waiting and waiting.email})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    """The link shows whose the mailbox is. A sign-in or the password must show that the account is theirs too."""
    link = EmailConfirmation.from_key(key)
    if link is None or not link.email_address.user.is_active:
        return render(request, "account/email_confirm.html")
    address, owner = link.email_address, link.email_address.user
    has_shown_it = request.user == owner or request.session.get(UNCONFIRMED) == owner.pk
    form = None if has_shown_it else OwnersPassword(request, owner)
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            addresses.confirm(address)
        except ValidationError as refusal:
            return render(request, "account/email_confirm.html", {"refusal": refusal.message})
        messages.success(request, _("You have confirmed %(email)s.") % {"email": address.email})
        return _after_confirming(request, owner)
    return render(request, "account/email_confirm.html", {"address": address, "form": form})


def _after_confirming(request: HttpRequest, owner: User) -> HttpResponse:
    onward = get_next_redirect_url(request) or reverse("lobby")
    if not request.user.is_authenticated:
        return perform_login(request, owner, redirect_url=onward)  # type: ignore[no-any-return]
    # The sign-in page sees to a guest's seat.
    return redirect(onward if registered(request) else with_next(reverse("account_login"), request))


class PasswordResetView(views.PasswordResetView):
    def get_success_url(self) -> str:
        return with_next(reverse("account_reset_password_done"), self.request)


class PasswordResetFromKeyView(views.PasswordResetFromKeyView):
    def logout(self) -> None:
        """allauth signs out whoever opens another account's link, which would cost a guest their seat for good."""
        if registered(self.request):
            super().logout()

    def form_valid(self, form: ResetPasswordKeyForm) -> HttpResponse:
        """allauth's would hash the password inside a transaction, which holds up every table."""
        form.save()
        ratelimit.clear(self.request, action="login_failed", key=str(form.user.pk))
        get_adapter().send_notification_mail("account/email/password_reset", form.user)
        return redirect(self.get_success_url())

    def get_success_url(self) -> str:
        return with_next(reverse("account_reset_password_from_key_done"), self.request)
