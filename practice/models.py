from django.conf import settings
from django.db import models
from django.utils import timezone


class Skill(models.Model):
    """An openskill rating, on the scale that people see."""

    mu = models.FloatField()
    sigma = models.FloatField()
    attempts = models.IntegerField(default=0, help_text="Those that were rated.")

    class Meta:
        abstract = True

    @property
    def points(self) -> int:
        return round(self.mu)


class PlayerRating(Skill):
    """How strong a player is at puzzles, in all rule sets together."""

    PROVISIONAL_ATTEMPTS = 10

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Puzzle rating {self.points}"

    @property
    def provisional(self) -> bool:
        return self.attempts < self.PROVISIONAL_ATTEMPTS


class PuzzleRating(Skill):
    """How hard a puzzle has proved. One that nobody has tried has no row."""

    puzzle = models.CharField(primary_key=True, max_length=8)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.puzzle} {self.points}"


class Attempt(models.Model):
    """A player's first result at a puzzle, which is the one that counts."""

    SOLVED, FAILED, HELPED = "solved", "failed", "helped"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="puzzle_attempts", db_index=False)
    puzzle = models.CharField(max_length=8)
    result = models.CharField(max_length=10, help_text="`helped` is a hint or the solution, and is not rated.")
    points = models.IntegerField(help_text="The player's rating after it.")
    change = models.IntegerField(default=0)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "puzzle"], name="one_attempt_a_puzzle")]

    def __str__(self) -> str:
        return f"{self.puzzle} {self.result}"
