"""Counting an attempt, and what becomes of a player's attempts when their account changes."""

from typing import Any

from django.db import transaction
from openskill.models import PlackettLuce

from accounts.models import User
from plumbing.db.batches import delete_in_batches
from practice.models import Attempt, PlayerRating, PuzzleRating

from . import selectors
from .catalogue import Puzzle

# With beta at 120, a gap of 400 points is odds of about ten to one, as in chess. tau keeps a rating able to move.
MODEL = PlackettLuce(beta=120, tau=12)


@transaction.atomic
def count(user: User, puzzle: Puzzle, result: str) -> Attempt | None:
    """Only a player's first result at a shipped puzzle counts. Gives that one."""
    if not puzzle.rated:
        return None
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # a second tab waits here
    if earlier := selectors.attempt_at(user, puzzle):
        return earlier
    player = selectors.rating_of(user)
    before = player.points
    if result != Attempt.HELPED:
        _rate(player, puzzle, solved=result == Attempt.SOLVED, teaches=not user.is_program)
    return user.puzzle_attempts.create(
        puzzle=puzzle.id, result=result, points=player.points, change=player.points - before
    )


@transaction.atomic
def carry_over(guest: User, account: User) -> None:
    """A guest's attempts join those of the account that they sign in to, and so does their rating if it has none."""
    list(User.objects.select_for_update(no_key=True).filter(pk__in=(guest.pk, account.pk)).order_by("pk"))
    attempts = guest.puzzle_attempts.exclude(puzzle__in=account.puzzle_attempts.values("puzzle"))
    if own := PlayerRating.objects.filter(user=account).first():
        attempts.update(user=account, points=own.points, change=0)
    else:
        attempts.update(user=account)
        PlayerRating.objects.filter(user=guest).update(user=account)


def forget(user: User) -> None:
    delete_in_batches(user.puzzle_attempts.all())
    PlayerRating.objects.filter(user=user).delete()


def own_data(user: User) -> dict[str, Any]:
    attempts = list(user.puzzle_attempts.order_by("pk").values("puzzle", "result", "points", "at"))
    return {"rating": selectors.rating_of(user).points if attempts else None, "attempts": attempts}


def _rate(player: PlayerRating, puzzle: Puzzle, *, solved: bool, teaches: bool) -> None:
    """As a game between the two. A program's says nothing of how hard people find a puzzle."""
    first = selectors.difficulty_of(puzzle)
    hardness, _ = PuzzleRating.objects.select_for_update().get_or_create(
        puzzle=puzzle.id, defaults={"mu": first.mu, "sigma": first.sigma}
    )
    sides = (player, hardness)
    rated = MODEL.rate([[MODEL.rating(side.mu, side.sigma)] for side in sides], ranks=[0, 1] if solved else [1, 0])
    for side, [skill] in zip(sides if teaches else sides[:1], rated, strict=False):
        side.mu, side.sigma, side.attempts = skill.mu, skill.sigma, side.attempts + 1
        side.save()
