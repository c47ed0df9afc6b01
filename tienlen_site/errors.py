"""Errors, as the protocol's JSON under /api/ and as pages elsewhere."""

import logging
from collections.abc import Callable
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from accounts.auth.access import registered
from plumbing.refusal import Refusal
from tables.storage import store
from tables.web import refusals

logger = logging.getLogger(__name__)

API = "/api/"
RETRY_AFTER_SECONDS = 5
USUAL_WINDOW_SECONDS = 60  # of allauth's limits, which do not say how long is left


def refusal_response(refusal: Refusal, message: str | None = None) -> HttpResponse:
    body = refusals.describe(refusal) | ({"message": message} if message else {})
    wait = refusal.details.get("retry_after", RETRY_AFTER_SECONDS if refusal.code == "rate_limited" else None)
    return JsonResponse(body, status=refusal.status, headers={"Retry-After": str(wait)} if wait else None)


def too_many(request: HttpRequest, wait: int = USUAL_WINDOW_SECONDS) -> HttpResponse:
    """A page loads again by itself. A form cannot be sent again without its password."""
    response = render(request, "429.html", {"seconds": wait}, status=429)
    for header in ("Retry-After", "Refresh") if request.method == "GET" else ("Retry-After",):
        response[header] = wait
    return response


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    too_large = isinstance(exception, RequestDataTooBig)
    with translation.override(translation.get_language_from_request(request)):
        if request.path.startswith(API):
            response = refusal_response(Refusal("bad_request", **({"why": "too_large"} if too_large else {})))
        else:
            response = _bare_page("413.html" if too_large else "400.html", 400)
    response.status_code = 413 if too_large else 400
    return response


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if request.path.startswith(API):
        return refusal_response(Refusal("not_found"))
    return render(request, "404.html", status=404)


def csrf_failed(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.path.startswith(API):
        return refusal_response(csrf_refusal(request))
    if request.path in (reverse("account_login"), reverse("account_signup")) and registered(request):
        # Another tab, or an earlier tap, has signed in already and replaced the token.
        return redirect(get_next_redirect_url(request) or "lobby")
    return render(request, "403.html", {"refusal": refusals.describe(csrf_refusal(request))["message"]}, status=403)


def csrf_refusal(request: HttpRequest) -> Refusal:
    """Reloading does not help a page that was reached through an address which the site does not know as its own."""
    own = (None, f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    return Refusal("csrf_failed", **({} if request.headers.get("Origin") in own else {"why": "unknown_origin"}))


def server_error(request: HttpRequest) -> HttpResponse:
    return _bare_page("500.html", 500)


def unavailable(request: HttpRequest, error: Any) -> HttpResponse:
    logger.warning("The database failed: %s", error)
    if request.path.startswith(API):
        return refusal_response(Refusal("unavailable"))
    return _bare_page("500.html", 503)


def too_busy(request: HttpRequest) -> HttpResponse:
    """For a request that is turned away before any middleware."""
    with translation.override(translation.get_language_from_request(request)):
        if request.path.startswith(API):
            response = refusal_response(Refusal("unavailable", why="busy"))
        else:
            response = _bare_page("503.html", 503)
    response["Retry-After"], response["Cache-Control"] = RETRY_AFTER_SECONDS, "no-store"
    return response


def _bare_page(template: str, status: int) -> HttpResponse:
    """Rendered without the request, so that it needs no database."""
    return HttpResponse(render_to_string(template), status=status)


class ErrorMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 405 and request.path.startswith(API):
            allowed = response.get("Allow", "")
            response = refusal_response(Refusal("method_not_allowed"))
            response["Allow"] = allowed
        # Answers depend on who asks, so no shared cache may keep one.
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal) and error.code == "rate_limited":
            return too_many(request, int(error.details.get("retry_after", RETRY_AFTER_SECONDS)))
        if isinstance(error, store.Unreadable):
            return render(request, "tables/set_aside.html", status=503)
        return unavailable(request, error) if isinstance(error, OperationalError | InterfaceError) else None
