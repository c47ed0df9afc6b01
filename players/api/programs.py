"""The routes by which a player looks after their programs."""

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field, StrictStr

from accounts import names
from accounts.auth import programs
from accounts.auth.access import registered_caller
from accounts.models import User
from players import personal_data
from plumbing.refusal import Refusal
from tables.web.refusals import refuses
from tables.web.schemas import Page
from tables.web.serializers import Json

router = Router(tags=["programs"])

OWNERS = ("account_required", "not_eligible", "rate_limited")


class ProgramIn(BaseModel):
    name: StrictStr = Field(max_length=200, description="As a player's name may be.")


class ProgramOut(BaseModel):
    name: str


class TokenOut(ProgramOut):
    token: str = Field(description="Shown this once.")


@router.get("/me/programs/", response=Page[ProgramOut], openapi_extra=refuses("account_required", "not_eligible"))
def list_programs(request: HttpRequest) -> Json:
    """The caller's programs."""
    items = [{"name": each.username} for each in programs.owned_by(registered_caller(request))]
    return {"items": items, "count": len(items)}


@router.post("/me/programs/", response=TokenOut, openapi_extra=refuses(*OWNERS))
def create_program(request: HttpRequest, body: ProgramIn) -> Json:
    """Make a program's account. A registered player may have five."""
    program, token = programs.create(registered_caller(request, "program"), body.name)
    return {"name": program.username, "token": token}


@router.post("/me/programs/{name}/token/", response=TokenOut, openapi_extra=refuses(*OWNERS))
def replace_token(request: HttpRequest, name: str) -> Json:
    """A new token. The old one stops working, and its sockets close."""
    program = _own(registered_caller(request, "program"), name)
    return {"name": program.username, "token": programs.new_token(program)}


@router.post("/me/programs/{name}/revoke/", response=ProgramOut, openapi_extra=refuses(*OWNERS))
def revoke_program(request: HttpRequest, name: str) -> Json:
    """Delete a program's account. Its sockets close, and its name is free again."""
    program = _own(registered_caller(request), name)
    known_as = program.username
    personal_data.delete(program)
    return {"name": known_as}


def _own(owner: User, name: str) -> User:
    if (program := programs.owned_by(owner).filter(name_key=names.key(name[:200])).first()) is None:
        raise Refusal("not_found")
    return program
