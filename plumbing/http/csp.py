from csp.constants import SELF
from csp.middleware import CSPMiddleware, PolicyParts
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase


class PolicyMiddleware(CSPMiddleware):
    """Names the site's own sockets in the content security policy, as Safari 15 does not count them as 'self'."""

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
