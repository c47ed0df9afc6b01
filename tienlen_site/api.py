"""The JSON API: its error shape, and each app's routes."""

from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.security import APIKeyCookie
from ninja.utils import check_csrf

from gatherings.web.api import router as gatherings_router
from plumbing.refusal import Refusal
from tables.web.api import router

from .errors import refusal_response, unavailable
from .players.api import router as players_router


class AnyoneWithCsrf(APIKeyCookie):
    """ninja checks CSRF only where a route has cookie auth, so this admits strangers too."""

    param_name = "sessionid"

    def __call__(self, request: HttpRequest) -> bool:
        _ = request.body  # kept now, as the check may consume a form's stream before the route reads it
        if check_csrf(request):
            raise Refusal("csrf_failed")
        return True

    def authenticate(self, request: HttpRequest, key: str | None) -> bool:
        return True


api = NinjaAPI(title="Tien Len", urls_namespace="api", auth=AnyoneWithCsrf())
api.add_router("", players_router)
api.add_router("", router)
api.add_router("", gatherings_router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return refusal_response(refusal)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    field = ".".join(map(str, first["loc"][2:] or first["loc"][-1:]))  # past the request's part and the argument
    return refusal_response(Refusal("bad_request"), f"{field}: {first['msg'].removeprefix('Value error, ')}")


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    return refusal_response(Refusal("bad_request"))


for outage in (OperationalError, InterfaceError):
    api.add_exception_handler(outage, unavailable)
