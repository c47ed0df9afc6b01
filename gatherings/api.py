"""The gathering routes."""

from django.http import HttpRequest
from ninja import Router

from accounts.auth.access import caller
from gatherings import claims, hosts, pausing, services, snapshot
from tables.api import checked
from tables.web.refusals import refuses
from tables.web.schemas import ReportIn
from tables.web.serializers import Json

from . import chat
from .web import serializers
from .web.schemas import (
    AnswerIn,
    ArrangementIn,
    GatheringIn,
    GatheringOut,
    LockIn,
    MemberIn,
    MemberOrNobodyIn,
    PauseIn,
    RestIn,
    RoundIn,
)

router = Router(tags=["gatherings"])

ONE = "/gatherings/{gathering_id}/"
LIMIT = "gathering"
REFUSED = ("not_eligible", "rate_limited")
# ninja lets a body be left out only where it has a default.
RESTING, LOCKED, PAUSED, DRAWN = RestIn(), LockIn(), PauseIn(), RoundIn()


@router.post("/gatherings/", response=GatheringOut, openapi_extra=refuses(*REFUSED, "account_required"))
def create_gathering(request: HttpRequest, body: GatheringIn) -> Json:
    """A new gathering, with the caller as its host. A public one with `starts_at` and `rounds` is a tournament."""
    user = caller(request, "new_gathering")
    made = services.create(
        user, name=body.name, arrangement=body.arrangement(), starts_at=body.starts_at, public=body.public
    )
    return get_gathering(request, made)


@router.get(ONE, response=GatheringOut)
def get_gathering(request: HttpRequest, gathering_id: str) -> Json:
    """Anyone with its id may read it."""
    return serializers.view(snapshot.read(checked(gathering_id)), request.user.pk)


@router.post(ONE + "join/", response=GatheringOut, openapi_extra=refuses(*REFUSED, "table_full"))
def join_gathering(request: HttpRequest, gathering_id: str) -> Json:
    """Become a member, and be present for a minute. Joining again is no error."""
    services.join(caller(request, LIMIT), checked(gathering_id))
    return get_gathering(request, gathering_id)


@router.post(ONE + "leave/", response=GatheringOut, openapi_extra=refuses("rate_limited"))
def leave_gathering(request: HttpRequest, gathering_id: str) -> Json:
    """The caller's score stays, with the result of any seat that they now leave to a bot."""
    services.leave(caller(request, LIMIT), checked(gathering_id))
    return get_gathering(request, gathering_id)


@router.post(ONE + "rest/", response=GatheringOut, openapi_extra=refuses("rate_limited", "not_seated"))
def rest(request: HttpRequest, gathering_id: str, body: RestIn = RESTING) -> Json:
    """Sit out from the next round, or return."""
    services.rest(caller(request, LIMIT), checked(gathering_id), resting=body.resting)
    return get_gathering(request, gathering_id)


@router.post(ONE + "round/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def start_round(request: HttpRequest, gathering_id: str, body: RoundIn = DRAWN) -> Json:
    """As the host, seat those who are present and not resting."""
    services.start_round(caller(request, LIMIT), checked(gathering_id), by_hand=body.tables)
    return get_gathering(request, gathering_id)


@router.post(ONE + "stand-in/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def stand_in(request: HttpRequest, gathering_id: str) -> Json:
    """As any member, start a round while the host is not present."""
    services.start_round(caller(request, LIMIT), checked(gathering_id), standing_in=True)
    return get_gathering(request, gathering_id)


@router.post(ONE + "terms/", response=GatheringOut, openapi_extra=refuses(*REFUSED, "account_required"))
def change_terms(request: HttpRequest, gathering_id: str, body: ArrangementIn) -> Json:
    """As the host, between rounds. What is left out has its default, except `name` and `starts_at`, which stay.

    A `starts_at` of null takes the starting time away.
    """
    user = caller(request, LIMIT)
    untimed = body.starts_at is None and "starts_at" in body.model_fields_set
    services.rearrange(
        user, checked(gathering_id), body.arrangement(), name=body.name, starts_at=body.starts_at, untimed=untimed
    )
    return get_gathering(request, gathering_id)


@router.post(ONE + "lock/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def lock(request: HttpRequest, gathering_id: str, body: LockIn = LOCKED) -> Json:
    """As the host, keep out anyone who has not yet joined, or let them in again."""
    services.lock(caller(request, LIMIT), checked(gathering_id), locked=body.locked)
    return get_gathering(request, gathering_id)


@router.post(ONE + "host/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def hand_over(request: HttpRequest, gathering_id: str, body: MemberIn) -> Json:
    """As the host, make another member the host."""
    hosts.hand_over(caller(request, LIMIT), checked(gathering_id), body.member)
    return get_gathering(request, gathering_id)


@router.post(ONE + "second-host/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def name_second_host(request: HttpRequest, gathering_id: str, body: MemberOrNobodyIn) -> Json:
    """As the host, name a member who may do as the host does, or with null nobody."""
    hosts.name_second(caller(request, LIMIT), checked(gathering_id), body.member)
    return get_gathering(request, gathering_id)


@router.post(ONE + "claim/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def claim(request: HttpRequest, gathering_id: str, body: MemberOrNobodyIn) -> Json:
    """Say that a guest's row is the caller's own, or with null take that back. A host must agree."""
    claims.make(caller(request, LIMIT), checked(gathering_id), body.member)
    return get_gathering(request, gathering_id)


@router.post(ONE + "answer/", response=GatheringOut, openapi_extra=refuses(*REFUSED, "table_full"))
def answer_claim(request: HttpRequest, gathering_id: str, body: AnswerIn) -> Json:
    """As the host. If agreed, the row goes to whoever claimed it, and their scores join."""
    claims.answer(caller(request, LIMIT), checked(gathering_id), body.claim, agree=body.agree)
    return get_gathering(request, gathering_id)


@router.post(ONE + "pause/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def pause_round(request: HttpRequest, gathering_id: str, body: PauseIn = PAUSED) -> Json:
    """Pause every table of the round, or resume. As the host, or as any member while no host is present."""
    pausing.set_paused(caller(request, LIMIT), checked(gathering_id), paused=body.paused)
    return get_gathering(request, gathering_id)


@router.post(ONE + "evening/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def begin_evening(request: HttpRequest, gathering_id: str) -> Json:
    """As the host, begin the next evening of an ended gathering."""
    services.begin_evening(caller(request, LIMIT), checked(gathering_id))
    return get_gathering(request, gathering_id)


@router.post(ONE + "remove/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def remove_member(request: HttpRequest, gathering_id: str, body: MemberIn) -> Json:
    """As the host, remove a member, who cannot join again."""
    services.remove(caller(request, LIMIT), checked(gathering_id), body.member)
    return get_gathering(request, gathering_id)


@router.post(ONE + "end/", response=GatheringOut, openapi_extra=refuses(*REFUSED))
def end(request: HttpRequest, gathering_id: str) -> Json:
    """As the host. Tables still in play are stopped, and their finished deals count."""
    services.end(caller(request, LIMIT), checked(gathering_id))
    return get_gathering(request, gathering_id)


@router.post(ONE + "report/", openapi_extra=refuses("not_seated"))
def report_line(request: HttpRequest, gathering_id: str, body: ReportIn) -> Json:
    """Show staff a line of this gathering's chat."""
    chat.report(caller(request), checked(gathering_id), body.line)
    return {"reported": True}
