"""Finding a puzzle: by its id, or one that suits a player."""

import random
import re

from accounts.models import User
from plumbing.refusal import Refusal
from practice.models import Attempt, PlayerRating, PuzzleRating
from tables.bots import counting
from tables.history import replays
from tables.models import ID_PATTERN

from . import catalogue, ideas
from .catalogue import Puzzle
from .playing import solving

FIRST_POINTS, FIRST_DOUBT = 1200, 250
PUZZLES_FIRST_DOUBT = 150
EASIER_BY = 80  # than the player, who then solves about three in five
CHOSEN_AMONG = 12
RECENT = 10

_FROM_A_DEAL = re.compile(rf"({ID_PATTERN})-([0-9]{{1,2}})-([0-9]{{1,3}})")


def find(puzzle_id: str, user: User | None) -> Puzzle:
    """A shipped one, or `TABLE-DEAL-MOVE`: a finished deal's position, where the seat on turn had a forced win."""
    puzzle_id = puzzle_id.strip().lower()
    if puzzle := catalogue.shipped(puzzle_id):
        return puzzle
    if place := _FROM_A_DEAL.fullmatch(puzzle_id):
        rules, deal = replays.position(place[1], int(place[2]), int(place[3]), user.pk if user else None)
        if ending := counting.counted(rules, deal):
            puzzle = Puzzle(puzzle_id, rules, ending, 0, (), rated=False)
            with solving(puzzle) as solver:
                if solver.wins(ending):
                    return puzzle
    raise Refusal("not_found")


def main_idea(puzzle: Puzzle) -> str | None:
    return str(ideas.IDEAS[puzzle.ideas[0]][1]) if puzzle.ideas else None


def rating_of(user: User | None) -> PlayerRating:
    """Unsaved, for someone who has no rated attempt."""
    stored = user and PlayerRating.objects.filter(user=user).first()
    return stored or PlayerRating(user=user, mu=FIRST_POINTS, sigma=FIRST_DOUBT)


def difficulty_of(puzzle: Puzzle) -> PuzzleRating:
    """Unsaved, for one that nobody has tried."""
    stored = PuzzleRating.objects.filter(puzzle=puzzle.id).first()
    return stored or PuzzleRating(puzzle=puzzle.id, mu=puzzle.first_rating, sigma=PUZZLES_FIRST_DOUBT)


def next_for(user: User | None, rules: str) -> Puzzle:
    """One near their strength that they have not tried. Once there is none, any."""
    puzzles = list(catalogue.of_rules(rules).values())
    if not puzzles:
        raise Refusal("not_found")
    tried = set(user.puzzle_attempts.values_list("puzzle", flat=True)) if user else set()
    if not (fresh := [puzzle for puzzle in puzzles if puzzle.id not in tried]):
        return random.choice(puzzles)
    learnt, aim = dict(PuzzleRating.objects.values_list("puzzle", "mu")), rating_of(user).mu - EASIER_BY
    random.shuffle(fresh)  # many have the same depth
    fresh.sort(key=lambda puzzle: abs(learnt.get(puzzle.id, puzzle.first_rating) - aim))
    return random.choice(fresh[:CHOSEN_AMONG])


def attempt_at(user: User | None, puzzle: Puzzle) -> Attempt | None:
    return user.puzzle_attempts.filter(puzzle=puzzle.id).first() if user else None


def recent_results(user: User | None) -> list[str]:
    """Oldest first."""
    return list(user.puzzle_attempts.order_by("-pk").values_list("result", flat=True)[:RECENT])[::-1] if user else []
