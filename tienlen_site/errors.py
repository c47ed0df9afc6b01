"""Errors, as the protocol's JSON under /api/ and as pages elsewhere."""

import logging
from collections.abc import Callable
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from accounts.access import registered
from plumbing.refusal import Refusal
from tables.storage import store
from tables.web import refusals

logger = logging.getLogger(__name__)

API = "/api/"
RETRY_AFTER_SECONDS = 5


def refusal_response(refusal: Refusal, message: str | None = None) -> HttpResponse:
    body = refusals.describe(refusal) | ({"message": message} if message else {})
    return JsonResponse(body, status=refusals.status(refusal))


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if request.path.startswith(API):
        return refusal_response(Refusal("bad_request"))
    return _bare_page("400.html", 400)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if request.path.startswith(API):
        return refusal_response(Refusal("not_found"))
    return render(request, "404.html", status=404)


def csrf_failed(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.path.startswith(API):
        return refusal_response(Refusal("csrf_failed"))
    if request.path in (reverse("account_login"), reverse("account_signup")) and registered(request):
        # Another tab, or an earlier tap, has signed in already and replaced the token.
        return redirect(get_next_redirect_url(request) or "lobby")
    return render(request, "403.html", {"expired": True}, status=403)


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
        if isinstance(error, store.Unreadable):
            return render(request, "tables/set_aside.html", status=503)
        return (
            unavailable(request, error)
            if isinstance(error, OperationalError | InterfaceError | store.OfALaterRelease)
            else None
        )
