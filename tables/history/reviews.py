"""Reviews of finished deals: asked for by a player, made by a task, and kept."""

import logging
from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from accounts.models import User
from plumbing.refusal import Refusal
from tables import selectors, timing
from tables.bots import expert_process
from tables.engine import scoring
from tables.engine.cards import names_of
from tables.engine.deal import Deal
from tables.engine.rules import RuleSet
from tables.engine.view import seat_view
from tables.models import FinishedDeal, Review
from tables.storage import records, store
from tables.web.serializers import Json

from . import replays

logger = logging.getLogger(__name__)

TASK = "tables.review"
RETRY_MS, PUT_OFF_MS = 30_000, 2_000
TRIES = 3
LESSONS_SHOWN = 3
NOTHING: Json = {"chances": [], "better": []}


def find(user: User, table_id: str, number: int) -> Json:
    deal, seat = _own_deal(user, table_id, number)
    return _shown(Review.objects.filter(deal=deal, seat=seat).first(), deal)


@transaction.atomic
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
        verdict = expert_process.ask(_judge, replays.rules_of(deal), replays.positions(deal), seat, points)
    except expert_process.Gone:
        put_off(review_id)
    except Exception as error:
        if store.is_outage(error):
            raise
        logger.exception("Review %d failed, and is given up", review_id)
        unmade.update(due_at=None)
    else:
        unmade.update(verdict=verdict, due_at=None)


def _judge(rules: RuleSet, steps: Sequence[Deal], seat: int, points: int) -> Json:
    from tables.bots.review import Outlook, outlook, weigh_move

    by_points, views = rules.scoring.by_points, [seat_view(rules, deal, seat) for deal in steps]
    result = Outlook(float(steps[-1].winner == seat), points)
    outlooks = [result if steps[0].turn is None else outlook(views[0], 0)]
    lessons: list[tuple[float, Json]] = []
    for number, move in enumerate(steps[-1].moves):
        is_last = steps[number + 1].turn is None
        if move.seat != seat:
            outlooks.append(result if is_last else outlook(views[number + 1], number))
            continue
        played, better = weigh_move(views[number], move.cards, number)
        outlooks.append(result if is_last else played)
        # What the clock or a stand-in played is no lesson for the player.
        if better and move.by == "player":
            cards, instead = better
            lesson = {"move": number, "cards": names_of(cards), "chance": instead.chance}
            gain = instead.points - played.points if by_points else instead.chance - played.chance
            lessons.append((gain, lesson | {"points": instead.points} if by_points else lesson))
    costliest = sorted(lessons, key=lambda each: -each[0])[:LESSONS_SHOWN]
    return {
        "chances": [each.chance for each in outlooks],
        **({"points": [each.points for each in outlooks]} if by_points else {}),
        "better": [lesson for gain, lesson in lessons if (gain, lesson) in costliest],
    }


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
        return {"status": "done", **review.verdict, "better": better}
    return {"status": "failed" if review.due_at is None else "working", **NOTHING}
