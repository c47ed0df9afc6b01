"""Two-step sign-in, which is for staff."""

from functools import wraps
from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from plumbing import site_info

from .access import View, account_required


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
        return view(request, *args, **kwargs)

    return account_required(guarded)


def missing_step(request: HttpRequest, *, then: str) -> HttpResponse | None:
    """The way to it, for staff who have yet to set it up where it is required, or to give a code in this browser."""
    if not is_mfa_enabled(request.user):
        return redirect_to_login(then, "mfa_activate_totp") if settings.TIENLEN_STAFF_MFA else None
    if any(record["method"] == "mfa" for record in get_authentication_records(request)):
        return None
    return redirect_to_login(then, "mfa_reauthenticate")
