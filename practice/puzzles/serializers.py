"""A puzzle, and how far a player has got in it, as JSON."""

from collections.abc import Iterable

from accounts.models import User
from practice.models import Attempt
from tables.engine.cards import Cards, names_of
from tables.engine.deal import barred_plays, legal_plays, top_combo
from tables.engine.solver import Ending
from tables.web.rules_for_pages import to_follow
from tables.web.serializers import Json

from . import ideas, selectors
from .catalogue import Puzzle
from .proof import as_deal


def puzzle(own: Puzzle, user: User | None) -> Json:
    hand, rival, top = own.ending
    attempt = selectors.attempt_at(user, own)
    return {
        "id": own.id,
        "rules": own.rules.name,
        "hand": names_of(hand),
        "rival": names_of(rival),
        "top": names_of(top) or None,
        **choices(own, own.ending),
        "rating": selectors.difficulty_of(own).points if own.rated else None,
        "result": attempt and attempt.result,
    }


def choices(own: Puzzle, ending: Ending) -> Json:
    deal = as_deal(ending)
    top = top_combo(own.rules, deal)
    return {
        "legal": moves(combo.cards for combo in legal_plays(own.rules, deal, 0)),
        "barred": moves(combo.cards for combo in barred_plays(own.rules, deal, 0)),
        "follow": top and to_follow(own.rules, top),
    }


def lesson(own: Puzzle) -> Json:
    """What is told once it is solved."""
    return {
        "ideas": [{"id": idea, "name": str(ideas.IDEAS[idea][0])} for idea in own.ideas],
        "why": selectors.main_idea(own),
    }


def counted(attempt: Attempt | None) -> Json | None:
    return {"result": attempt.result, "rating": attempt.points, "change": attempt.change} if attempt else None


def moves(line: Iterable[Cards]) -> list[list[str]]:
    return [names_of(cards) for cards in line]
