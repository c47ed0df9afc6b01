"""Rate limits, by the names in ACCOUNT_RATE_LIMITS."""

from allauth.core.internal import ratelimit
from django.http import HttpRequest

from .refusal import Refusal


def count_against(limit: str, request: HttpRequest) -> None:
    # allauth's public function never counts a GET.
    if not ratelimit.consume(request, app="allauth.account", action=limit, limit_get=True):
        raise Refusal("rate_limited")
