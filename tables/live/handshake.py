"""What a socket's opening request says about it."""

from contextlib import suppress
from typing import Any, NamedTuple

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.http import HttpRequest, QueryDict, parse_cookie
from django.utils.translation import get_language_from_request

from accounts import programs


class Handshake(NamedTuple):
    session_key: str | None
    language: str
    address: str
    token: str | None = None  # a program's


def read(scope: dict[str, Any]) -> Handshake | None:
    """None for a request that came neither from this site's own pages nor from a program."""
    request = as_request(scope)
    # No page can put this header on a socket, so one that has it borrows nobody's cookie.
    token = programs.token_in(request.META.get("HTTP_AUTHORIZATION", ""))
    try:
        if "HTTP_HOST" not in request.META or not (_own_origin(request) or token is not None):
            return None
        address = get_adapter().get_client_ip(request)
    except DisallowedHost:
        return None
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    # A page's own language, which may not be that of a cookie that another tab has set since.
    named = request.GET.get("language", "")
    language = named if named in dict(settings.LANGUAGES) else get_language_from_request(request)
    return Handshake(session_key, language, address, token)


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


def _own_origin(request: HttpRequest) -> bool:
    # The port counts too: cookies are shared between a host's ports, so another one is another site.
    host = request.get_host().lower()
    own = [f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS]
    if not settings.SESSION_COOKIE_SECURE:
        own.append(f"http://{host}")
    return request.META.get("HTTP_ORIGIN", "").lower() in own
