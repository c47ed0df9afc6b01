"""The table routes."""

import re

from django.http import HttpRequest
from ninja import Query, Router

from accounts.auth.access import caller
from plumbing.refusal import Refusal
from tables import selectors, services
from tables.engine.cards import names_of
from tables.history import replays, reviews
from tables.models import ID_PATTERN
from tables.state import TableState
from tables.storage import store, visibility

from . import chat, timing
from .web import hints, serializers
from .web.refusals import refuses
from .web.schemas import (
    BotsIn,
    HintOut,
    Page,
    QuickPlayIn,
    RecordOut,
    RemoveIn,
    ReportIn,
    ReviewOut,
    StateOut,
    TableFilter,
    TableIn,
    TableSummary,
    TricksOut,
)
from .web.serializers import Json

router = Router(tags=["tables"])

SITTING = ("account_required", "already_seated", "insufficient_balance", "not_eligible", "rate_limited")
AS_A_SEAT = ("not_seated", "not_eligible")
SEALED = refuses("not_eligible")
# ninja lets a body be left out only where it has a default.
ANY_TABLE, ANY_GAME, ANY_BOTS = TableIn(), QuickPlayIn(), BotsIn()


def checked(table_id: str) -> str:
    """An id as it is stored, whatever its letter case."""
    if not re.fullmatch(ID_PATTERN, table_id.lower()):
        raise Refusal("not_found")
    return table_id.lower()


def visible(request: HttpRequest, table_id: str) -> TableState:
    return visibility.read(checked(table_id), request.user.pk)


def shown(request: HttpRequest, state: TableState) -> Json:
    return serializers.view(state, request.user.pk, timing.now_ms())


@router.get("/tables/", response=Page[TableSummary])
def list_tables(request: HttpRequest, wanted: Query[TableFilter]) -> Json:
    """Open public tables, waiting ones first."""
    tables = selectors.open_tables(**wanted.columns)
    states = tables.values_list("state", flat=True)[wanted.window]
    return {"items": [serializers.summary(state) for state in store.readable(states)], "count": tables.count()}


@router.post("/tables/", response=StateOut, openapi_extra=refuses(*SITTING))
def create_table(request: HttpRequest, body: TableIn = ANY_TABLE) -> Json:
    """A new table with the caller seated."""
    user, terms = caller(request, "new_table"), body.terms(timing.pace().turn, private=body.private)
    return shown(
        request,
        services.create(
            user, stake=body.stake, rules=body.rules, private=body.private, terms=terms, hosted=body.hosted
        ),
    )


@router.post("/quick-play/", response=StateOut, openapi_extra=refuses(*SITTING))
def quick_play(request: HttpRequest, body: QuickPlayIn = ANY_GAME) -> Json:
    """A seat at the fullest waiting table that quick play made, or at a new one."""
    user = caller(request, "new_table")
    return shown(request, services.quick_play(user, **body.model_dump()))


@router.get("/tables/{table_id}/", response=StateOut, openapi_extra=SEALED)
def get_table(request: HttpRequest, table_id: str) -> Json:
    """The state as the caller may see it."""
    return shown(request, visible(request, table_id))


@router.post("/tables/{table_id}/join/", response=StateOut, openapi_extra=refuses(*SITTING, "table_full"))
def join(request: HttpRequest, table_id: str) -> Json:
    """Take a free seat, the one that you left, or a bot's at a table that `now` made. The last starts the table."""
    return shown(request, services.join(caller(request, "join"), checked(table_id)))


@router.post("/tables/{table_id}/leave/", response=StateOut, openapi_extra=refuses("not_seated"))
def leave(request: HttpRequest, table_id: str) -> Json:
    """Free a waiting seat, or hand a started one to the baseline bot."""
    return shown(request, services.leave(caller(request), checked(table_id)))


@router.post("/tables/{table_id}/remove/", response=StateOut, openapi_extra=refuses(*AS_A_SEAT))
def remove(request: HttpRequest, table_id: str, body: RemoveIn) -> Json:
    """As the host of a waiting private table, free a seat. Its person is refused here and at rematches."""
    return shown(request, services.remove(caller(request), checked(table_id), body.seat))


@router.post("/tables/{table_id}/bots/", response=StateOut, openapi_extra=refuses(*AS_A_SEAT))
def call_bots(request: HttpRequest, table_id: str, body: BotsIn = ANY_BOTS) -> Json:
    """Fill the empty seats with bots."""
    return shown(request, services.call_bots(caller(request), checked(table_id), body.level))


@router.post("/tables/{table_id}/keep-open/", response=StateOut, openapi_extra=refuses(*AS_A_SEAT))
def keep_open(request: HttpRequest, table_id: str) -> Json:
    """Stop bots and quick play from filling a table at which the caller waits alone."""
    return shown(request, services.keep_open(caller(request), checked(table_id)))


@router.post(
    "/tables/{table_id}/rematch/", response=StateOut, openapi_extra=refuses(*SITTING, "not_seated", "table_full")
)
def rematch(request: HttpRequest, table_id: str) -> Json:
    """A seat at the table that follows a finished or closed one: the new table's state."""
    return shown(request, services.rematch(caller(request, "new_table"), checked(table_id)))


@router.post("/tables/{table_id}/hint/", response=HintOut, openapi_extra=refuses(*AS_A_SEAT, "not_your_turn"))
def hint(request: HttpRequest, table_id: str) -> Json:
    """What the normal bot would play in the caller's seat, and why. No cards is a pass."""
    turn, moves = services.hints(caller(request), checked(table_id))
    best, *others = ({"cards": names_of(cards), "reason": why, "why": str(hints.REASONS[why])} for cards, why in moves)
    return best | {"turn": turn, "others": others}


@router.get("/tables/{table_id}/tricks/", response=TricksOut, openapi_extra=SEALED)
def tricks(request: HttpRequest, table_id: str) -> Json:
    """The moves of the current or latest deal, trick by trick."""
    state = visible(request, table_id)
    return {"deal": state.deal_number, "tricks": replays.tricks(state.rule_set, state.deal) if state.deal else []}


@router.post("/tables/{table_id}/report/", openapi_extra=refuses("not_seated"))
def report(request: HttpRequest, table_id: str, body: ReportIn) -> Json:
    """Show staff a chat line of this table."""
    chat.report(caller(request), checked(table_id), body.line)
    return {"reported": True}


@router.get("/tables/{table_id}/record/", response=RecordOut, exclude_unset=True, openapi_extra=SEALED)
def record(request: HttpRequest, table_id: str) -> Json:
    """The finished deals, with every hand and the shuffle's secret."""
    deals = selectors.records(checked(table_id))  # read before the state, which then names all who played them
    return serializers.about(visible(request, table_id)) | {"deals": deals}


@router.get(
    "/tables/{table_id}/deals/{int:number}/review/",
    response=ReviewOut,
    exclude_unset=True,
    openapi_extra=refuses("not_seated"),
)
def get_review(request: HttpRequest, table_id: str, number: int) -> Json:
    """The review of the caller's play in a finished deal, if they have asked for one."""
    return reviews.find(caller(request), checked(table_id), number)


@router.post(
    "/tables/{table_id}/deals/{int:number}/review/",
    response=ReviewOut,
    exclude_unset=True,
    openapi_extra=refuses("not_seated", "rate_limited"),
)
def ask_for_review(request: HttpRequest, table_id: str, number: int) -> Json:
    """Have the worker review the caller's play. Asking again is no error."""
    return reviews.ask(caller(request, "review"), checked(table_id), number)
