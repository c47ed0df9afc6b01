"""A player's own pages."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import account_required
from accounts.models import User
from ledger.selectors import statement
from tables import selectors
from tables.api import caller
from tables.ranking import ratings

from .. import players

PAGE_SIZE = 25


class DeletionForm(forms.Form):
    password = forms.CharField(
        label=gettext_lazy("Password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))


@require_safe
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    context = {
        "totals": selectors.totals(user),
        "ratings": [(rating, ratings.chart(rating)) for rating in user.ratings.order_by("-sessions")],
        "page": Paginator(selectors.history(user), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "profile/profile.html", context)


@require_safe
@account_required
def statement_page(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    page = Paginator(statement(user.wallet_id), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "lines": players.explained(user, page), "standing": selectors.standing(user)}
    return render(request, "profile/statement.html", context)


@require_safe
@login_required
def download(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        players.own_data(caller(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="tienlen.json"'},
    )


@require_http_methods(["GET", "POST"])
@account_required
def delete(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    if too_many := ratelimit.consume_or_429(request, action="reauthenticate"):
        return too_many  # type: ignore[no-any-return]
    form = DeletionForm(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "profile/delete.html", {"form": form})
    players.delete(user)
    get_adapter().logout(request)
    messages.info(request, _("Your account is deleted."))
    return redirect("lobby")
