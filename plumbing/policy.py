from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponseBase

View = Callable[..., HttpResponseBase]


def opens_sockets(view: View) -> View:
    """Name the site's own sockets in a page's content security policy, as Safari 15 does not count them as 'self'."""

    @wraps(view)
    def allowed(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        host = request.get_host()
        # A policy has no way to name an IPv6 address.
        sockets = ["ws:", "wss:"] if "[" in host else [f"ws://{host}", f"wss://{host}"]
        with_sockets: View = csp_update({"connect-src": [SELF, *sockets]})(view)
        return with_sockets(request, *args, **kwargs)

    return allowed
