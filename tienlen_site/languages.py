"""Vietnamese addresses. A page with no prefix follows its reader's language; under /vi/ it is always Vietnamese.

Django's own prefixes would make every released address English.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.urls import Resolver404, resolve
from django.utils import translation

PREFIX = "/vi"
LISTED = (
    "lobby",
    "rules",
    "lesson",
    "puzzles",
    "daily",
    "gatherings",
    "leaderboard",
    "fairness",
    "about",
    "contact",
    "fair_play",
    "privacy",
)
PAGES = (*LISTED, "player", "table", "gathering", "puzzle", "challenge")


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        plain = request.path_info.removeprefix(PREFIX) or "/"
        if plain != request.path_info and (_has_one(plain) or _has_one(plain := f"{plain}/")):
            request.path_info = plain
            translation.activate("vi")
            request.LANGUAGE_CODE = "vi"
        else:
            super().process_request(request)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # So that its scripts, and the pages that it links to, are Vietnamese too.
        if request.path != request.path_info:
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                "vi",
                max_age=settings.LANGUAGE_COOKIE_AGE,
                secure=settings.LANGUAGE_COOKIE_SECURE,
                samesite="Lax",
            )
        return super().process_response(request, response)


def addresses(request: HttpRequest) -> dict[str, str]:
    """By `hreflang`, for a page that has one in each language."""
    if not _has_one(request.path_info):
        return {}
    plain, vietnamese = (request.build_absolute_uri(prefix + request.path_info) for prefix in ("", PREFIX))
    return {"vi": vietnamese, "en": plain, "x-default": plain}


def _has_one(path: str) -> bool:
    try:
        return resolve(path).view_name in PAGES
    except Resolver404:
        return False
