"""The routes about other players."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StrictBool, StrictStr, model_validator

from accounts import selectors
from accounts.auth.access import caller, registered_caller
from accounts.models import Case, Relation, User
from accounts.moderation import reports
from accounts.services import hide_presence
from accounts.social import relations
from players import following, invitations
from plumbing.http import streams
from plumbing.http.rate_limits import count_against
from plumbing.refusal import Refusal
from tables.api import checked
from tables.chat import tidy
from tables.history import careers, export
from tables.ranking import boards
from tables.selectors import seat_played
from tables.web.refusals import refuses
from tables.web.schemas import Page, named_in
from tables.web.serializers import Json

router = Router(tags=["players"])

PLAYERS = ("account_required", "not_eligible", "rate_limited")
LINES = "application/x-ndjson"
EXPORT_ANSWER = {
    "description": "One deal a line",
    "content": {LINES: {"schema": {"$ref": "#/components/schemas/ExportedDeal"}}},
}


def _with_its_plus(value: Any) -> Any:
    """A query string turns an offset's + into a space."""
    return re.sub(r"(T\S+) (?=\d\d:?\d\d$)", r"\1+", value.strip()) or None if isinstance(value, str) else value


def _as_stored(moment: datetime | None) -> datetime | None:
    if moment and not 1970 <= moment.year < 9999:
        raise ValueError("must be in 1970 or later")
    return moment and (moment if moment.tzinfo else moment.replace(tzinfo=UTC))


Moment = Annotated[datetime | None, BeforeValidator(_with_its_plus), AfterValidator(_as_stored)]


class ExportFilter(BaseModel):
    since: Moment = Field(
        None, description="Deals that ended then or later. ISO 8601, in UTC unless it says otherwise."
    )
    until: Moment = Field(None, description="Deals that ended before then.")
    limit: int | None = Field(None, ge=1, le=10**9)


class SearchIn(BaseModel):
    q: str = Field("", max_length=selectors.LONGEST_SEARCH)


class OnIn(BaseModel):
    on: StrictBool = True


class PresenceIn(BaseModel):
    hidden: StrictBool


class InviteIn(BaseModel):
    table: StrictStr | None = None
    gathering: StrictStr | None = None

    @model_validator(mode="after")
    def names_one_place(self) -> "InviteIn":
        if bool(self.table) == bool(self.gathering):
            raise ValueError("give either table or gathering")
        return self


class ComplaintIn(BaseModel):
    kind: Annotated[StrictStr, *named_in((Case.Kind.NAME.value, Case.Kind.CHEATING.value))]
    note: StrictStr = Field("", max_length=reports.LONGEST_NOTE)
    table: StrictStr | None = Field(None, description="One at which they sat.")


class PlayerOut(BaseModel):
    name: str
    avatar: str
    program: bool


class RatingOut(BaseModel):
    rules: str
    points: int
    provisional: bool
    sessions: int
    place: int | None


class TotalsOut(BaseModel):
    sessions: int
    sessions_won: int
    deals_played: int
    deals_won: int


class ProfileOut(PlayerOut):
    owner: str | None = Field(description="A program's.")
    ratings: list[RatingOut]
    totals: dict[str, TotalsOut] = Field(description="At public tables: with other `people`, and against `bots` alone.")


class FollowedOut(PlayerOut):
    online: bool
    table: str | None = Field(description="A public one.")


class RelationOut(BaseModel):
    following: bool
    blocked: bool


ON = OnIn()  # ninja lets a body be left out only where it has a default


@router.get("/players/", response=Page[PlayerOut], openapi_extra=refuses("rate_limited"))
def search_players(request: HttpRequest, wanted: Query[SearchIn]) -> Json:
    """The 30 closest whose names have each word of `q`, with or without accents."""
    count_against("search", request)
    items = [_player(each) for each in selectors.search(wanted.q)]
    return {"items": items, "count": len(items)}


@router.get("/players/{name}/", response=ProfileOut)
def get_player(request: HttpRequest, name: str) -> Json:
    """A registered player's or a program's public profile."""
    player = selectors.with_profile(name)
    return _player(player) | {
        "owner": player.owner and player.owner.username,
        "ratings": [
            {field: getattr(rating, field) for field in ("rules", "points", "provisional", "sessions")}
            | {"place": boards.place_of(rating)}
            for rating in player.ratings.order_by("-sessions")
        ],
        "totals": {against: each._asdict() for against, each in careers.totals(player, public_only=True).items()},
    }


@router.get("/players/{name}/deals/", openapi_extra=refuses("rate_limited") | {"responses": {200: EXPORT_ANSWER}})
def export_deals(request: HttpRequest, name: str, wanted: Query[ExportFilter]) -> StreamingHttpResponse:
    """Their finished deals at public tables, newest first, streamed as one JSON object a line."""
    player = selectors.with_profile(name)
    count_against("export", request)
    return streams.response(request, export.lines(player, **wanted.model_dump()), LINES)


@router.post("/players/{name}/follow/", response=RelationOut, openapi_extra=refuses(*PLAYERS))
def follow(request: HttpRequest, name: str, body: OnIn = ON) -> Json:
    """Follow a player, or with `on` false stop."""
    return _relate(request, name, relations.FOLLOW, on=body.on)


@router.post("/players/{name}/block/", response=RelationOut, openapi_extra=refuses(*PLAYERS))
def block(request: HttpRequest, name: str, body: OnIn = ON) -> Json:
    """Their chat and invitations no longer reach the caller, and quick play keeps the two apart."""
    return _relate(request, name, relations.BLOCK, on=body.on)


@router.post("/players/{name}/invite/", openapi_extra=refuses(*PLAYERS))
def invite(request: HttpRequest, name: str, body: InviteIn) -> Json:
    """Ask someone whom the caller follows to the table at which they wait, or to their gathering."""
    sender, to = registered_caller(request, "invitation"), selectors.with_profile(name)
    invitations.send(sender, to, **{place: checked(id) for place, id in body.model_dump().items() if id})
    return {"invited": True}


@router.post("/players/{name}/report/", openapi_extra=refuses("not_eligible", "rate_limited"))
def report_player(request: HttpRequest, name: str, body: ComplaintIn) -> Json:
    """Tell staff of a name, or of cheating. A guest may report, and be reported."""
    reporter = caller(request, "report")
    if reporter.is_program:
        raise Refusal("not_eligible", why="not_for_programs")
    subject = User.objects.named(name[: selectors.LONGEST_SEARCH]).filter(deleted_at=None).first()
    table = checked(body.table) if body.table else ""
    if subject is None or (table and seat_played(subject.pk, table) is None):
        raise Refusal("not_found", why="no_such_player")
    reports.of_player(reporter, subject, Case.Kind(body.kind), note=tidy(body.note), table=table)
    return {"reported": True}


@router.get("/me/following/", response=Page[FollowedOut], openapi_extra=refuses("account_required", "not_eligible"))
def list_following(request: HttpRequest) -> Json:
    """Those whom the caller follows, any who are online first."""
    items = [each._asdict() for each in following.followed_by(registered_caller(request))]
    return {"items": items, "count": len(items)}


@router.post("/me/presence/", response=PresenceIn, openapi_extra=refuses(*PLAYERS))
def set_presence(request: HttpRequest, body: PresenceIn) -> PresenceIn:
    """Hide from followers that the caller is online, or at a table."""
    hide_presence(registered_caller(request, "relation"), hidden=body.hidden)
    return body


def _player(user: User) -> Json:
    return {"name": user.username, "avatar": user.shown_avatar, "program": user.is_program}


def _relate(request: HttpRequest, name: str, kind: Relation.Kind, *, on: bool) -> Json:
    user, other = registered_caller(request, "relation"), selectors.with_profile(name)
    (relations.begin if on else relations.end)(user, other, kind)
    now = relations.between(user, other)
    return {"following": now == relations.FOLLOW, "blocked": now == relations.BLOCK}
