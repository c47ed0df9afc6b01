"""Rate limits, by the names in ACCOUNT_RATE_LIMITS."""

from allauth.core import ratelimit
from django.http import HttpRequest

from .refusal import Refusal


def count_against(limit: str, request: HttpRequest) -> None:
    if not ratelimit.consume(request, action=limit):
        raise Refusal("rate_limited")
