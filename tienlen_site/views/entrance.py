"""allauth's pages, where this site needs them to differ."""

from contextlib import suppress
from typing import Any

from allauth.account import app_settings, views
from allauth.account.utils import get_next_redirect_url
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.access import registered, signed_in
from accounts.forms import SignupForm
from accounts.models import User
from tables import selectors, services


class SignupView(views.SignupView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if registered(request):
            return redirect(get_next_redirect_url(request) or "lobby")
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response

    def get_form_class(self) -> type[SignupForm]:
        return AtomicSignupForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "table_to_finish": self._table_to_finish()}

    def form_valid(self, form: SignupForm) -> Any:
        if self._table_to_finish():
            return self.form_invalid(form)
        try:
            return super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)

    def _table_to_finish(self) -> str | None:
        """Where an address must be confirmed, signing up signs a guest out, which would cost them their seat."""
        guest = signed_in(self.request)
        must_confirm = app_settings.EMAIL_VERIFICATION == app_settings.EmailVerificationMethod.MANDATORY
        return selectors.table_of(guest.pk) if guest and must_confirm else None


class AtomicSignupForm(SignupForm):
    def save(self, request: HttpRequest) -> Any:
        try:
            with transaction.atomic():
                user = super().save(request)
        except IntegrityError:
            raise ValidationError(_("That name or email address has just been taken.")) from None
        services.welcome(user)
        return user


class LoginView(views.LoginView):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if registered(request):
            return redirect(get_next_redirect_url(request) or "lobby")
        return super().get(request, *args, **kwargs)


class EmailView(views.EmailView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # A confirmed address gives way only to another confirmed one.
        return redirect("account_email") if "action_primary" in request.POST else super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> Any:
        response = super().form_valid(form)
        # allauth drops an address that was never confirmed, which would leave the account with none.
        if not User.objects.get(pk=form.user.pk).email:
            form.user.email = form.cleaned_data["email"]
            with suppress(IntegrityError), transaction.atomic():
                form.user.save(update_fields=["email"])
        return response
