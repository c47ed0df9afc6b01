"""allauth's views to sign up, in and out, which here must also think of a guest's seat."""

from typing import Any

from allauth.account import views
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from accounts.auth.access import registered, signed_in
from accounts.auth.adapter import UNCONFIRMED
from accounts.forms import LoginForm, SignupForm
from accounts.mail import addresses
from accounts.models import User
from tables import selectors, services


def _own_table(request: HttpRequest) -> str | None:
    user = signed_in(request)
    return selectors.table_of(user.pk) if user else None


class SignupView(views.SignupView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if registered(request):
            return redirect(get_next_redirect_url(request) or "lobby")
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        just_made = User.objects.filter(pk=self.request.session.get(UNCONFIRMED) or 0).first()
        unconfirmed = just_made if just_made and not addresses.confirmed(just_made) else None
        own = {"table_to_finish": self._table_to_finish(), "unconfirmed": unconfirmed}
        return {**super().get_context_data(**kwargs), **own}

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
        return _own_table(self.request) if settings.TIENLEN_CONFIRM_EMAIL else None


class LoginView(views.LoginView):
    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if registered(request):
            return redirect(get_next_redirect_url(request) or "lobby")
        return super().get(request, *args, **kwargs)

    def form_valid(self, form: LoginForm) -> Any:
        """A seated guest's seat goes to the account. Where it cannot, they are asked first."""
        guest, table_id = signed_in(self.request), _own_table(self.request)
        if guest is None or not guest.is_guest:
            return super().form_valid(form)
        account: User = form.user
        at_stake = table_id and account.is_active and not services.may_take_over(account, table_id)
        if at_stake and "give_up_seat" not in self.request.POST:
            return self.render_to_response(self.get_context_data(form=form, seat_at_stake=table_id))
        return super().form_valid(form)


class LogoutView(views.LogoutView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "own_table": _own_table(self.request)}
