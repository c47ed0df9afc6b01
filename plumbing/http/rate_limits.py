"""Rate limits, by the names in ACCOUNT_RATE_LIMITS. Unlike allauth's they count a GET too, and say how long to wait."""

import ipaddress
import math
import re
import time

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from plumbing.refusal import Refusal

SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}


def count_against(limit: str, request: HttpRequest) -> None:
    """Each rate, such as 30/10m/user, is a fixed window that opens with its first request."""
    rates = (settings.ACCOUNT_RATE_LIMITS or {}).get(limit, "")
    for most, units, unit, per in re.findall(r"(\d+)/(\d*)(\w)/(\w+)", rates):
        key = f"limit:{limit}:{unit}:{request.user.pk if per == 'user' else address_of(request)}"
        seconds, now = int(units or 1) * SECONDS[unit], time.time()
        ends_at = cache.get_or_set(key, now + seconds, seconds) or now
        if _count(f"{key}:{ends_at}", seconds) > int(most):
            raise Refusal("rate_limited", retry_after=min(seconds, max(1, math.ceil(ends_at - now))))


def address_of(request: HttpRequest) -> str:
    """A household has one IPv4 address, or a whole /64 of IPv6."""
    address = ipaddress.ip_address(get_adapter().get_client_ip(request))
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))


def _count(key: str, seconds: int) -> int:
    try:
        return 1 if cache.add(key, 1, seconds) else cache.incr(key)
    except ValueError:  # it expired just now
        return 1
