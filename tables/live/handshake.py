"""What a socket's opening request says about it."""

from typing import Any, NamedTuple

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, parse_cookie
from django.utils.translation import get_language_from_request


class Handshake(NamedTuple):
    session_key: str | None
    language: str
    address: str


def read(scope: dict[str, Any]) -> Handshake | None:
    """None for a request that did not come from this site's own pages."""
    request = HttpRequest()
    for name, value in scope["headers"]:
        request.META["HTTP_" + name.decode("latin-1").upper().replace("-", "_")] = value.decode("latin-1")
    request.META["REMOTE_ADDR"] = (scope.get("client") or ["127.0.0.1"])[0]
    request.COOKIES = parse_cookie(request.META.get("HTTP_COOKIE", ""))
    try:
        if "HTTP_HOST" not in request.META or not _own_origin(request):
            return None
        address = get_adapter().get_client_ip(request)
    except DisallowedHost:
        return None
    return Handshake(request.COOKIES.get(settings.SESSION_COOKIE_NAME), get_language_from_request(request), address)


def _own_origin(request: HttpRequest) -> bool:
    # The port counts too: cookies are shared between a host's ports, so another one is another site.
    host = request.get_host().lower()
    own = [f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS]
    if not settings.SESSION_COOKIE_SECURE:
        own.append(f"http://{host}")
    return request.META.get("HTTP_ORIGIN", "").lower() in own
