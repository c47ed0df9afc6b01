"""Two-step sign-in, which is for staff."""

from functools import wraps
from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.signals import authenticator_added
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from plumbing import site_info

from .access import View, account_required

TURNED_ON_HERE = "turned_on_two_step"  # in the session: that took a code too


class TwoStepAdapter(DefaultMFAAdapter):
    def get_totp_issuer(self) -> str:
        return site_info.current().name

    def get_totp_label(self, user: Any) -> str:
        return str(user.username)


def for_staff(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Someone who is no longer staff can still turn it off.
        if not (request.user.is_staff or is_mfa_enabled(request.user)):
            raise PermissionDenied
        # Or a password alone would show the recovery codes, in a browser that was signed in before.
        if _owes_a_code(request) and request.path != reverse("mfa_reauthenticate"):
            return redirect_to_login(request.get_full_path(), "mfa_reauthenticate")
        if not (request.user.has_usable_password() or is_mfa_enabled(request.user)):  # type: ignore[union-attr]
            return redirect_to_login(request.get_full_path(), "account_set_password")
        return view(request, *args, **kwargs)

    return account_required(guarded)


def missing_step(request: HttpRequest, *, then: str) -> HttpResponse | None:
    """A redirect for staff who must set two-step sign-in up, or enter a code in this browser."""
    if settings.TIENLEN_STAFF_MFA and not is_mfa_enabled(request.user):
        return redirect_to_login(then, "mfa_activate_totp")
    return redirect_to_login(then, "mfa_reauthenticate") if _owes_a_code(request) else None


def _owes_a_code(request: HttpRequest) -> bool:
    steps = {record["method"] for record in get_authentication_records(request, request.user)}
    return "mfa" not in steps and TURNED_ON_HERE not in request.session and is_mfa_enabled(request.user)


@receiver(authenticator_added)
def _note_turning_on(request: HttpRequest, **_: Any) -> None:
    request.session[TURNED_ON_HERE] = True
