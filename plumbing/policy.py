from functools import lru_cache

from csp.constants import HEADER, SELF
from csp.middleware import CSPMiddleware, PolicyParts
from csp.utils import build_policy
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase


class PolicyMiddleware(CSPMiddleware):
    """Names the site's own sockets in the content security policy, as Safari 15 does not count them as 'self'."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """The policy is built once for each host, unless a view has added to it."""
        if hasattr(response, "_csp_update") or settings.DEBUG:
            return super().process_response(request, response)
        response[HEADER] = _usual_policy(_sockets_of(request))
        return response

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if not report_only:
            parts.update = {**(parts.update or {}), "connect-src": [SELF, *_sockets_of(request)]}
        return parts


def _sockets_of(request: HttpRequest) -> tuple[str, ...]:
    try:
        host = request.get_host()
    except DisallowedHost:
        return ()
    # A policy has no way to name an IPv6 address.
    return ("ws:", "wss:") if "[" in host else (f"ws://{host}", f"wss://{host}")


@lru_cache(maxsize=32)
def _usual_policy(sockets: tuple[str, ...]) -> str:
    return build_policy(update={"connect-src": [SELF, *sockets]})
