"""Who is calling, and whether they may."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.utils import passthrough_next_redirect_url
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase

from accounts.models import User
from plumbing.http.rate_limits import count_against
from plumbing.refusal import Refusal

View = Callable[..., HttpResponseBase]

SUSPENDED = "suspended_user"  # in the session


def signed_in(request: HttpRequest) -> User | None:
    """The guest, player or program behind a request."""
    return request.user if request.user.is_authenticated else None


def caller(request: HttpRequest, limit: str | None = None) -> User:
    user = signed_in(request)
    if user is None:
        raise Refusal("login_required")
    if limit:
        count_against(limit, request)
    return user


def registered(request: HttpRequest) -> User | None:
    user = signed_in(request)
    return user if user and user.is_registered else None


def registered_caller(request: HttpRequest, limit: str | None = None) -> User:
    user = caller(request)
    if user.is_program:
        raise Refusal("not_eligible", why="not_for_programs")
    if user.is_guest:
        raise Refusal("account_required", why="sign_up_first")
    return caller(request, limit)


def suspended(request: HttpRequest) -> User | None:
    """The suspended account that this browser is signed in to, or has given the password of."""
    user_id = None if signed_in(request) else request.session.get(SESSION_KEY) or request.session.get(SUSPENDED)
    return User.objects.filter(pk=user_id, is_active=False, deleted_at=None).first() if user_id else None


def with_next(url: str, request: HttpRequest) -> str:
    """An address that goes on to where this request was asked to."""
    return str(passthrough_next_redirect_url(request, url, "next"))


def account_required(view: View) -> View:
    """Like `login_required`, but a guest does not count."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if registered(request):
            return view(request, *args, **kwargs)
        return redirect_to_login(request.get_full_path())

    return guarded
