"""Reviews of finished deals: asked for by a player, made by a task, and kept."""

import logging

from django.db.models import F

from accounts.models import User
from plumbing.refusal import Refusal
from tables import selectors, timing
from tables.bots import expert_process
from tables.bots.faults import Fault, fault_of
from tables.engine import scoring
from tables.engine.cards import parse
from tables.models import FinishedDeal, Review
from tables.storage import records, store
from tables.web import faults
from tables.web.serializers import Json

from . import replays, verdicts

logger = logging.getLogger(__name__)

TASK = "tables.review"
RETRY_MS, PUT_OFF_MS = 30_000, 2_000
TRIES = 3
NOTHING: Json = {"chances": [], "better": []}


def find(user: User, table_id: str, number: int) -> Json:
    deal, seat = _own_deal(user, table_id, number)
    return _shown(Review.objects.filter(deal=deal, seat=seat).first(), deal)


def ask(user: User, table_id: str, number: int) -> Json:
    """Asking again after a failure starts afresh."""
    deal, seat = _own_deal(user, table_id, number)
    failed = Review.objects.filter(deal=deal, seat=seat, verdict__isnull=True, due_at=None)
    failed.update(due_at=timing.now_ms(), tries=0)
    return _shown(Review.objects.get_or_create(deal=deal, seat=seat, defaults={"due_at": timing.now_ms()})[0], deal)


def claim_next() -> int | None:
    """The review whose task is to be sent. Only one is made at a time, so that bots and payouts keep a process."""
    now = timing.now_ms()
    first = Review.objects.filter(due_at__isnull=False).order_by("due_at", "pk").values_list("due_at", "pk").first()
    # One that is due later than a claim can last is from before the date was set back.
    if first is None or Review.objects.filter(due_at__gt=now, due_at__lte=now + RETRY_MS).exists():
        return None
    due_at, review_id = first
    return review_id if Review.objects.filter(pk=review_id, due_at=due_at).update(due_at=now + RETRY_MS) else None


def put_off(review_id: int) -> None:
    """For one that was claimed and could not be begun."""
    Review.objects.filter(pk=review_id, due_at__isnull=False).update(due_at=timing.now_ms() + PUT_OFF_MS)


def make(review_id: int) -> None:
    """One that raises, or that has ended its process too often, is given up, so that it holds up no other."""
    unmade = Review.objects.filter(pk=review_id, due_at__isnull=False)
    unmade.filter(tries__gte=TRIES).update(due_at=None)
    if not unmade.update(tries=F("tries") + 1):
        return
    try:
        review = Review.objects.select_related("deal__table").get(pk=review_id)
        deal, seat = review.deal, review.seat
        points = scoring.points(records.payments_in(deal.record), seat)
        verdict = expert_process.ask(verdicts.judge, replays.rules_of(deal), replays.positions(deal), seat, points)
    except expert_process.Gone:
        put_off(review_id)
    except Exception as error:
        if store.is_outage(error):
            raise
        logger.exception("Review %d failed, and is given up", review_id)
        unmade.update(due_at=None)
    else:
        unmade.update(verdict=verdict, due_at=None)


def _own_deal(user: User, table_id: str, number: int) -> tuple[FinishedDeal, int]:
    deal = FinishedDeal.objects.filter(table=table_id, number=number).first()
    if deal is None:
        raise Refusal("not_found")
    seat = selectors.seat_played(user.pk, table_id)
    if seat is None:
        raise Refusal("not_seated")
    return deal, seat


def _shown(review: Review | None, deal: FinishedDeal) -> Json:
    if review is None:
        return {"status": "none", **NOTHING}
    if review.verdict:
        # An earlier release also judged the moves of the clock and of stand-ins.
        better = [each for each in review.verdict["better"] if deal.record["moves"][each["move"]]["by"] == "player"]
        return {"status": "done", **review.verdict, "better": _explained(better, deal)}
    return {"status": "failed" if review.due_at is None else "working", **NOTHING}


def _explained(lessons: list[Json], deal: FinishedDeal) -> list[Json]:
    """As it is read, so that it is in the reader's language, with today's names, and in old reviews too."""
    if not lessons:
        return []
    rules, steps = replays.rules_of(deal), replays.positions(deal)
    names = [player.name for _, player in store.read(deal.table_id).players]

    def explained(lesson: Json) -> Json:
        at, better = lesson["move"], parse(lesson["cards"])
        fault = fault_of(rules, steps[at], steps[-1].moves[at:], better)
        if lesson.get("forced") and better != steps[at].hands[steps[-1].moves[at].seat]:
            fault = Fault("forced_win")
        return lesson | {"reason": fault and fault.kind, "why": fault and faults.in_words(fault, names)}

    return [explained(lesson) for lesson in lessons]
