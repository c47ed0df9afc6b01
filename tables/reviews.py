"""Reviews of finished deals: asked for by a player, made by a task, and kept."""

from typing import Any

from django.db import transaction

from accounts.models import User

from . import replays, selectors, timing
from .engine.cards import names_of
from .engine.rules import RULE_SETS
from .engine.view import seat_view
from .models import FinishedDeal, Review
from .steps import Refusal
from .wire import Json

TASK = "tables.review"
RETRY_MS = 30_000
LESSONS_SHOWN = 3
NOTHING: Json = {"chances": [], "better": []}


def find(user: User, table_id: str, number: int) -> Json:
    deal, seat = _own_deal(user, table_id, number)
    return _shown(Review.objects.filter(deal=deal, seat=seat).first())


@transaction.atomic
def ask(user: User, table_id: str, number: int) -> Json:
    deal, seat = _own_deal(user, table_id, number)
    return _shown(Review.objects.get_or_create(deal=deal, seat=seat, defaults={"due_at": timing.now_ms()})[0])


def claim_next() -> int | None:
    """The review whose task is to be sent. Only one is made at a time, so that bots and payouts keep a process."""
    now = timing.now_ms()
    unmade: list[Any] = list(Review.objects.filter(due_at__isnull=False).values_list("due_at", "pk"))
    if not unmade or max(unmade)[0] > now:
        return None
    due_at, review_id = min(unmade)
    return review_id if Review.objects.filter(pk=review_id, due_at=due_at).update(due_at=now + RETRY_MS) else None


def make(review_id: int) -> None:
    from .bots.review import chance, review_move  # loads numba, which only task processes need

    review = Review.objects.select_related("deal__table").get(pk=review_id)
    if review.verdict is not None:
        return
    rules, steps = RULE_SETS[review.deal.table.rules], replays.positions(review.deal)
    views = [seat_view(rules, deal, review.seat) for deal in steps]
    chances = [chance(views[0], 0) if steps[0].winner is None else float(steps[0].winner == review.seat)]
    better: list[Json] = []
    for number, move in enumerate(steps[-1].moves):
        if move.seat != review.seat:
            chances.append(chance(views[number + 1], number))
            continue
        verdict = review_move(views[number], move.cards, number)
        chances.append(verdict.chance)
        # What the clock or a stand-in played is no lesson for the player.
        if verdict.better and move.by == "player":
            better.append({"move": number, "cards": names_of(verdict.better.cards), "chance": verdict.better.chance})
    costliest = sorted(better, key=lambda each: chances[each["move"] + 1] - each["chance"])[:LESSONS_SHOWN]
    found = {"chances": chances, "better": [each for each in better if each in costliest]}
    Review.objects.filter(pk=review_id, due_at__isnull=False).update(verdict=found, due_at=None)


def _own_deal(user: User, table_id: str, number: int) -> tuple[FinishedDeal, int]:
    deal = FinishedDeal.objects.filter(table=table_id, number=number).first()
    if deal is None:
        raise Refusal("not_found")
    seat = selectors.seat_played(user.pk, table_id)
    if seat is None:
        raise Refusal("not_seated")
    return deal, seat


def _shown(review: Review | None) -> Json:
    if review is None:
        return {"status": "none", **NOTHING}
    return {"status": "done", **review.verdict} if review.verdict else {"status": "working", **NOTHING}
