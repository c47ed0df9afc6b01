from contextlib import suppress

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
        with suppress(DisallowedHost):
            host = request.get_host()
            # A policy has no way to name an IPv6 address.
            sockets = ["ws:", "wss:"] if "[" in host else [f"ws://{host}", f"wss://{host}"]
            if not report_only:
                parts.update = {**(parts.update or {}), "connect-src": [SELF, *sockets]}
        return parts
