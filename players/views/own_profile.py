"""A player's own pages."""

from allauth.account.adapter import get_adapter
from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from accounts.auth import programs
from accounts.auth.access import account_required, caller
from accounts.forms import PasswordCheck
from accounts.social import relations
from ledger.selectors import statement
from players import personal_data, refills
from practice import progress
from tables import selectors

from .profiles import PAGE_SIZE, profile_context


@require_safe
@ensure_csrf_cookie
@login_required
def profile(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    context = profile_context(request, user, public_only=False) | {
        "progress": progress.for_a_profile(user),
        "chips_won": selectors.totals(user)["chips_won"],
        "blocked": relations.of_kind(user.pk, relations.BLOCK).filter(is_active=True).order_by("plain_name"),
        "most_programs": programs.MOST_AN_OWNER,
    }
    return render(request, "profile/profile.html", context)


@require_safe
@account_required
def statement_page(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    page = Paginator(statement(user.wallet_id), PAGE_SIZE).get_page(request.GET.get("page"))
    holdings = selectors.holdings(user)
    context = {"page": page, "lines": personal_data.explained(user, page), "holdings": holdings}
    return render(request, "profile/statement.html", context | {"refill": refills.refill_offer(user, holdings)})


@require_safe
@login_required
def download(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        personal_data.own_data(caller(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="tienlen.json"'},
    )


@require_http_methods(["GET", "POST"])
@account_required
def delete(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    if too_many := ratelimit.consume_or_429(request, action="reauthenticate"):
        return too_many  # type: ignore[no-any-return]
    form = PasswordCheck(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "profile/delete.html", {"form": form})
    personal_data.delete(user)
    get_adapter().logout(request)
    messages.info(request, _("Your account is deleted."))
    return redirect("lobby")
