"""The JSON API: its error shape, and each app's routes."""

from typing import Any

from django.core.exceptions import ValidationError as BadValue
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja.errors import HttpError, ValidationError
from ninja.security import APIKeyCookie, HttpBearer
from ninja.utils import check_csrf

from accounts.auth import programs
from accounts.services import SEEN_EVERY, mark_seen
from gatherings.api import router as gatherings_router
from players.api import people
from players.api import programs as programs_api
from players.api.me import router as players_router
from plumbing.refusal import Refusal
from practice.challenges.api import router as challenges_router
from practice.puzzles.api import router as puzzles_router
from tables.api import router

from .api_docs import DescribedAPI
from .errors import csrf_refusal, refusal_response, unavailable


class AnyoneWithCsrf(APIKeyCookie):
    """ninja checks CSRF only where a route has cookie auth, so this admits strangers too."""

    param_name = "sessionid"

    def __call__(self, request: HttpRequest) -> bool:
        if check_csrf(request):
            raise csrf_refusal(request)
        return True

    def authenticate(self, request: HttpRequest, key: str | None) -> bool:
        return True


class ProgramToken(HttpBearer):
    """A token takes the place of any cookie, and so needs no check of CSRF."""

    def __call__(self, request: HttpRequest) -> bool:
        _ = request.body  # first, as ninja calls too large a body unreadable, and the check of CSRF may consume it
        token = programs.token_in(request.META.get("HTTP_AUTHORIZATION", ""))
        return token is not None and self.authenticate(request, token)

    def authenticate(self, request: HttpRequest, token: str) -> bool:
        request.user = program = programs.signed_in_by(token)
        if abs(timezone.now() - program.last_seen) > SEEN_EVERY:
            mark_seen([program.pk])
        return True


api = DescribedAPI(title="Tien Len", urls_namespace="api", auth=[ProgramToken(), AnyoneWithCsrf()])
api.add_router("", players_router)
api.add_router("", programs_api.router)
api.add_router("", people.router)
api.add_router("", router)
api.add_router("", gatherings_router)
api.add_router("", puzzles_router)
api.add_router("", challenges_router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return refusal_response(refusal)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    field = ".".join(map(str, first["loc"][2:] or first["loc"][-1:]))  # past the request's part and the argument
    return refusal_response(Refusal("bad_request"), f"{field}: {first['msg'].removeprefix('Value error, ')}")


@api.exception_handler(BadValue)
def not_allowed(request: HttpRequest, error: Any) -> HttpResponse:
    return refusal_response(Refusal("bad_request"), error.messages[0])


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    return refusal_response(Refusal("bad_request"))


for outage in (OperationalError, InterfaceError):
    api.add_exception_handler(outage, unavailable)
