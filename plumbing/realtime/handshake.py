"""A socket's opening request, as Django reads requests."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.http import HttpRequest, QueryDict, parse_cookie
from django.utils.translation import get_language_from_request


def as_request(scope: dict[str, Any]) -> HttpRequest:
    request = HttpRequest()
    for name, value in scope["headers"]:
        request.META["HTTP_" + name.decode("latin-1").upper().replace("-", "_")] = value.decode("latin-1")
    request.META["REMOTE_ADDR"] = (scope.get("client") or ["127.0.0.1"])[0]
    request.COOKIES = parse_cookie(request.META.get("HTTP_COOKIE", ""))
    if query := scope.get("query_string"):
        with suppress(TooManyFieldsSent):
            request.GET = QueryDict(query)
    return request


def is_allowed(request: HttpRequest, *, any_origin: bool) -> bool:
    """The port counts too: cookies are shared between a host's ports, so another port is another site."""
    try:
        host = request.get_host().lower()
    except (DisallowedHost, KeyError):  # the second where there is no Host header
        return False
    own = [f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS]
    if not settings.SESSION_COOKIE_SECURE:
        own.append(f"http://{host}")
    return any_origin or request.META.get("HTTP_ORIGIN", "").lower() in own


def language_of(request: HttpRequest) -> str:
    """A page names its own, which may not be that of a cookie that another tab has set since."""
    named = request.GET.get("language", "")
    return named if named in dict(settings.LANGUAGES) else get_language_from_request(request)
