"""The address to give to other people."""

import re

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]", host))


def origin(request: HttpRequest) -> str:
    """The one that the request came to, unless that means this machine alone and another is known."""
    host, port = split_domain_port(request.get_host())
    if is_loopback(host) and settings.TIENLEN_URL:
        return str(settings.TIENLEN_URL)
    if is_loopback(host) and settings.TIENLEN_NETWORK_HOST:
        return f"{request.scheme}://{settings.TIENLEN_NETWORK_HOST}:{port or request.get_port()}"
    return f"{request.scheme}://{request.get_host()}"


def reaches_others(origin: str) -> bool:
    return not is_loopback(split_domain_port(origin.partition("://")[2])[0])
