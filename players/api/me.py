"""The routes about the caller."""

from datetime import datetime
from typing import Annotated

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token, rotate_token
from ninja import Query, Router
from pydantic import BaseModel, Field, StrictStr

from accounts import avatars
from accounts.auth.access import caller, signed_in, suspended
from accounts.moderation.sanctions import choose_new_name
from accounts.services import choose_avatar, give_nickname, sign_in_guest
from ledger.selectors import statement
from players import personal_data, refills
from plumbing.http.rate_limits import count_against
from plumbing.refusal import Refusal
from tables import services
from tables.web.refusals import refuses
from tables.web.schemas import Page, Paging, named_in
from tables.web.serializers import Json

router = Router(tags=["me"])


class MeOut(BaseModel):
    name: str | None
    guest: bool
    program: bool = Field(False, description="Only for a program.")
    balance: int
    held: int
    table: str | None
    refill: int | None = Field(None, description="The chips that a refill would bring, if any.")
    refill_in_ms: int | None = Field(None, description="Only for a player who is short of chips. 0 is now.")


class NameIn(BaseModel):
    name: StrictStr = Field(max_length=200, description="2 to 20 characters, once tidied.")


class Avatar(BaseModel):
    avatar: Annotated[StrictStr, *named_in(avatars.NAMES)]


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
    # `get_token` would make a stranger's secret too, and then spend longer on masking it.
    (get_token if settings.CSRF_COOKIE_NAME in request.COOKIES else rotate_token)(request)
    return personal_data.me(signed_in(request))


@router.post("/guest/", response=MeOut, exclude_unset=True, openapi_extra=refuses("not_eligible", "rate_limited"))
def guest(request: HttpRequest) -> Json:
    """Sign a stranger in as a guest. Anyone who is signed in stays who they are."""
    if user := signed_in(request):
        return personal_data.me(user)
    if account := suspended(request):
        raise Refusal("not_eligible", why="suspended", reason=account.suspension_reason)
    count_against("guest", request)
    return personal_data.me(sign_in_guest(request))


@router.post("/me/name/", response=MeOut, exclude_unset=True, openapi_extra=refuses("not_eligible", "rate_limited"))
def nickname(request: HttpRequest, body: NameIn) -> Json:
    """Give a guest a nickname. Their name is then such as `Lan (Guest 4821)`. Or replace a name that staff took."""
    user = caller(request, "avatar")
    user = (choose_new_name if user.rename_reason and not user.is_guest else give_nickname)(user, body.name)
    services.show_new_name(user)
    return personal_data.me(user)


@router.post("/me/avatar/", response=Avatar, openapi_extra=refuses("rate_limited"))
def avatar(request: HttpRequest, body: Avatar) -> Avatar:
    """Choose the caller's picture."""
    choose_avatar(user := caller(request, "avatar"), body.avatar)
    services.show_new_avatar(user)
    return body


@router.get("/me/statement/", response=Page[StatementLine])
def my_statement(request: HttpRequest, paging: Query[Paging]) -> Json:
    """Every transfer of the caller's wallet, newest first."""
    rows = statement(caller(request).wallet_id)
    return {"items": [personal_data.statement_line(row) for row in rows[paging.window]], "count": rows.count()}


@router.post(
    "/me/refill/", response=MeOut, exclude_unset=True, openapi_extra=refuses("account_required", "not_eligible")
)
def refill(request: HttpRequest) -> Json:
    """Top up to 7,000 chips, held ones included, once in 24 hours."""
    user = caller(request)
    refills.refill(user)
    return personal_data.me(user)
