"""The JSON API: its error shape, the routes about the caller, and the tables' routes."""

from datetime import datetime
from typing import Any

from allauth.core import ratelimit
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from ninja import NinjaAPI, Query
from ninja.errors import HttpError, ValidationError
from ninja.security import APIKeyCookie
from ninja.utils import check_csrf
from pydantic import BaseModel, Field

from accounts.access import signed_in
from accounts.services import sign_in_guest
from ledger.selectors import statement
from tables.api import caller, router
from tables.schemas import Page, Paging
from tables.steps import Refusal
from tables.wire import Json

from . import players
from .views.errors import refusal_response, unavailable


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


class MeOut(BaseModel):
    name: str | None
    guest: bool
    balance: int
    held: int
    table: str | None
    refill_in_ms: int | None = Field(None, description="Only for a player who is short of chips. 0 is now.")


class StatementLine(BaseModel):
    at: datetime
    kind: str
    amount: int
    balance: int
    table: str | None
    reason: str | None


api = NinjaAPI(title="Tien Len", urls_namespace="api", auth=AnyoneWithCsrf())
api.add_router("", router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return refusal_response(refusal)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    return refusal_response(Refusal("bad_request"), f"{first['loc'][-1]}: {first['msg'].removeprefix('Value error, ')}")


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    return refusal_response(Refusal("bad_request"))


for outage in (OperationalError, InterfaceError):
    api.add_exception_handler(outage, unavailable)


@api.get("/me/", response=MeOut, exclude_unset=True, tags=["me"])
def me(request: HttpRequest) -> Json:
    """Who the caller is. Sets the CSRF cookie."""
    get_token(request)
    return players.me(signed_in(request))


@api.post("/guest/", response=MeOut, exclude_unset=True, tags=["me"])
def guest(request: HttpRequest) -> Json:
    """Sign a stranger in as a guest. Anyone who is signed in stays who they are."""
    if user := signed_in(request):
        return players.me(user)
    if not ratelimit.consume(request, action="guest"):
        raise Refusal("rate_limited")
    return players.me(sign_in_guest(request))


@api.get("/me/statement/", response=Page[StatementLine], tags=["me"])
def my_statement(request: HttpRequest, paging: Query[Paging]) -> Json:
    """Every transfer of the caller's wallet, newest first."""
    rows = statement(caller(request).wallet_id)
    return {"items": [players.statement_line(row) for row in rows[paging.window]], "count": rows.count()}


@api.post("/me/refill/", response=MeOut, exclude_unset=True, tags=["me"])
def refill(request: HttpRequest) -> Json:
    """Top up to 2,000 chips, for a player who owns fewer than 700, once in 24 hours."""
    user = caller(request)
    players.refill(user)
    return players.me(user)
