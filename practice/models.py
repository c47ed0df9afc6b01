from django.conf import settings
from django.db import models
from django.db.models import Q

from plumbing import dates
from tables.engine.games import game_of
from tables.engine.session import new_terms
from tables.engine.terms import House, Terms
from tables.models import Table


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
    at = models.DateTimeField(default=dates.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "puzzle"], name="one_attempt_a_puzzle")]

    def __str__(self) -> str:
        return f"{self.puzzle} {self.result}"


class Challenge(models.Model):
    """One session's cards, which any number of people play apart."""

    id = models.CharField(primary_key=True, max_length=10)
    rules = models.CharField(max_length=20)
    scoring = models.CharField(max_length=10)
    secret = models.BinaryField(help_text="From which its cards and its bots' seeds follow.")
    date = models.DateField(null=True, help_text="Of a daily one.")
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=10, help_text="Its maker's, for a link's preview.")
    par = models.SmallIntegerField(null=True)
    par_deals = models.JSONField(null=True, help_text="The records of the expert's session.")
    par_due_at = models.BigIntegerField(null=True, help_text="When to send par's task, or send it again.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["par_due_at"], condition=Q(par_due_at__isnull=False), name="pars_due")]
        constraints = [models.UniqueConstraint(fields=["date", "rules", "scoring"], name="one_daily_a_game")]

    def __str__(self) -> str:
        return self.id

    @property
    def game(self) -> str:
        return game_of(self.rules, self.scoring).name

    @property
    def terms(self) -> Terms:
        """The winner does not lead, so that a deal opens alike whatever came of the one before."""
        return new_terms(self.scoring, house=House(winner_leads=False), timed=False)


class Entry(models.Model):
    """A player's one attempt at a challenge."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="entries", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="challenge_entries", db_index=False)
    table = models.OneToOneField(Table, models.PROTECT, related_name="+")
    counts = models.BooleanField(help_text="For the board: a person began it on its own day.")
    points = models.SmallIntegerField(null=True, help_text="Null until it has been played to the end.")
    finished_at = models.DateTimeField(null=True)
    is_news = models.BooleanField(default=False, help_text="The challenge's maker has yet to see it.")

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["challenge", "-points", "id", "user", "counts"],
                condition=Q(counts=True),
                name="challenge_board",
            ),
            models.Index(fields=["challenge"], condition=Q(is_news=True), name="challenge_news"),
        ]
        constraints = [models.UniqueConstraint(fields=["user", "challenge"], name="one_entry_a_player")]

    def __str__(self) -> str:
        return f"{self.challenge_id} at {self.table_id}"
