"""The routes about the caller."""

from datetime import datetime

from django.http import HttpRequest
from django.middleware.csrf import get_token
from ninja import Query, Router
from pydantic import BaseModel, Field

from accounts.access import caller, signed_in
from accounts.services import sign_in_guest
from ledger.selectors import statement
from plumbing.limits import count_against
from tables.lobby import refills
from tables.web.client_view import Json
from tables.web.schemas import Page, Paging

from . import personal_data

router = Router(tags=["me"])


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


@router.get("/me/", response=MeOut, exclude_unset=True)
def me(request: HttpRequest) -> Json:
    """Who the caller is. Sets the CSRF cookie."""
    get_token(request)
    return personal_data.me(signed_in(request))


@router.post("/guest/", response=MeOut, exclude_unset=True)
def guest(request: HttpRequest) -> Json:
    """Sign a stranger in as a guest. Anyone who is signed in stays who they are."""
    if user := signed_in(request):
        return personal_data.me(user)
    count_against("guest", request)
    return personal_data.me(sign_in_guest(request))


@router.get("/me/statement/", response=Page[StatementLine])
def my_statement(request: HttpRequest, paging: Query[Paging]) -> Json:
    """Every transfer of the caller's wallet, newest first."""
    rows = statement(caller(request).wallet_id)
    return {"items": [personal_data.statement_line(row) for row in rows[paging.window]], "count": rows.count()}


@router.post("/me/refill/", response=MeOut, exclude_unset=True)
def refill(request: HttpRequest) -> Json:
    """Top up to 2,000 chips, for a player who owns fewer than 700, once in 24 hours."""
    user = caller(request)
    refills.refill(user)
    return personal_data.me(user)
