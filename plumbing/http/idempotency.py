"""A form that is sent twice acts once, and gets the same answer both times.

A browser drops the answer to a first tap when a second follows. Without this, the second would be told that the name
is taken or the link used, and the first one's new sign-in cookie would be lost.
"""

import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

TOKEN = "csrfmiddlewaretoken"
FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
KEPT_SECONDS = 15
WORKING = "working"
LOOK_AGAIN_SECONDS = 0.05

Handler = Callable[[HttpRequest], HttpResponse]


def answer_once(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if (key := _key(request)) is None:
            return get_response(request)
        while not cache.add(key, WORKING, KEPT_SECONDS):
            if isinstance(first := cache.get(key), HttpResponse):
                return first
            time.sleep(LOOK_AGAIN_SECONDS)
        response = get_response(request)
        if _must_not_run_again(request, response):
            cache.set(key, response, KEPT_SECONDS)
        else:
            cache.delete(key)
        return response

    return middleware


def _key(request: HttpRequest) -> str | None:
    """Only the same browser, on the same site's page, can make the same one: the answer may hold its sign-in."""
    secret, session = (request.COOKIES.get(name) for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME))
    if request.method != "POST" or request.content_type not in FORMS or not secret:
        return None
    _ = request.body  # kept now, as reading the form consumes the stream
    sender = (secret, session, request.headers.get("Origin"), request.headers.get("X-CSRFToken"))
    sent = repr((sender, request.get_full_path(), sorted(request.POST.lists())))
    return "form:" + salted_hmac(__name__, sent, algorithm="sha256").hexdigest()


def _must_not_run_again(request: HttpRequest, response: HttpResponse) -> bool:
    """Each rendered form has its own CSRF token. A program reuses one, so its repeats are not duplicates."""
    cookie = response.cookies.get(settings.SESSION_COOKIE_NAME)
    new_sign_in = cookie is not None and cookie.value != request.COOKIES.get(cookie.key)
    return response.status_code == 302 and (TOKEN in request.POST or new_sign_in)
