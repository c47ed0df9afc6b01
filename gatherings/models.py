from datetime import datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts import names
from plumbing import dates
from tables import timing
from tables.engine.terms import Terms
from tables.models import Table
from tables.steps.pausing import LONGEST_HOLD_MS

from .seating import SPLIT

MOST_MEMBERS = 64
MOST_ROUNDS = 50
LONGEST_NAME = 60
LONG_GONE_MS = 30 * 24 * 3_600_000  # of a host
OPEN, PLAYING, ENDED = "open", "playing", "ended"
TOPIC = "gathering:"
REPEAT_DAYS = {"daily": 1, "weekly": 7}


class Arrangement(NamedTuple):
    """What a host may change between rounds. Make `terms` with `tables.engine.session.new_terms`."""

    rules: str
    terms: Terms
    seating: str = SPLIT
    bots: str | None = None
    rounds: int | None = None
    programs: bool = False  # whether they may join, and are seated


class Gathering(models.Model):
    """Its row is locked for every change to it or its members, and `version` counts them. See `store.changing`."""

    id = models.CharField(primary_key=True, max_length=10)
    version = models.IntegerField(default=1)
    name = models.CharField(max_length=LONGEST_NAME)
    search_text = models.TextField()
    status = models.CharField(max_length=10, default=OPEN, help_text="`playing` while a round is, and else `open`.")
    evening = models.IntegerField(default=1)
    round = models.SmallIntegerField(default=0, help_text="The latest that was started this evening.")
    paused_at = models.BigIntegerField(null=True)
    host = models.ForeignKey("Member", models.SET_NULL, null=True, related_name="+")
    second_host = models.ForeignKey("Member", models.SET_NULL, null=True, related_name="+")
    rules = models.CharField(max_length=20)
    terms = models.JSONField()
    seating = models.CharField(max_length=10)
    bots = models.CharField(max_length=10, blank=True)
    rounds = models.SmallIntegerField(null=True)
    programs = models.BooleanField(default=False)
    public = models.BooleanField(default=False)
    locked = models.BooleanField(default=False)
    starts_at = models.DateTimeField(null=True)
    due_at = models.BigIntegerField(null=True, help_text="When the clock is to start the next round.")
    seed = models.BigIntegerField()
    by_staff = models.BooleanField(default=False, help_text="Then it never has a host.")
    repeats = models.CharField(max_length=10, blank=True, help_text="Passed on to the next when this one is due.")
    zone = models.CharField(max_length=60, default="UTC", help_text="In which a repeat keeps its time of day.")
    time_of_day = models.TimeField(null=True, help_text="In `zone`. A change of clocks may move one start from it.")
    language = models.CharField(max_length=10, blank=True, default="", help_text="Its maker's, for a link's preview.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ("view",)
        permissions = [("manage_gathering", "Can schedule and end gatherings")]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="gatherings_due"),
            models.Index(fields=["status", "starts_at"], condition=Q(public=True), name="gatherings_listed"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.search_text = names.plain(self.name)
        super().save(**options)

    @property
    def arrangement(self) -> Arrangement:
        terms = msgspec.convert(self.terms, Terms)
        return Arrangement(self.rules, terms, self.seating, self.bots or None, self.rounds, self.programs)

    def arrange(self, arrangement: Arrangement) -> None:
        self.rules, terms, self.seating, bots, self.rounds, self.programs = arrangement
        self.terms, self.bots = msgspec.to_builtins(terms), bots or ""

    @property
    def is_paused(self) -> bool:
        """Its tables end a pause that has lasted too long."""
        return self.paused_at is not None and timing.now_ms() < self.paused_at + LONGEST_HOLD_MS

    @property
    def is_staffs_to_change(self) -> bool:
        return self.by_staff and self.status != ENDED and bool(self.starts_at and self.starts_at > dates.now())

    @property
    def planned_start(self) -> datetime:
        """As it was asked for, even at 02:30 on a night when the clocks skip that."""
        assert self.starts_at is not None
        shown = self.starts_at.astimezone(ZoneInfo(self.zone))
        planned = datetime.combine(shown, self.time_of_day or shown.time(), shown.tzinfo)
        return planned if planned <= shown else planned - timedelta(days=1)

    @property
    def is_tournament(self) -> bool:
        return self.public and self.evening == 1 and self.starts_at is not None and self.rounds is not None


CLAIMABLE = Q(removed=False) & (Q(user=None) | Q(user__wallet=None, user__owner=None, user__is_active=True))


class MemberSet(models.QuerySet["Member"]):
    def staying(self) -> "MemberSet":
        return self.filter(left=False, removed=False)

    def able(self) -> "MemberSet":
        """Not suspended, deleted, or a guest who has expired."""
        return self.staying().filter(user__is_active=True)

    def people(self) -> "MemberSet":
        return self.filter(user__owner=None)

    def with_a_key(self) -> "MemberSet":
        """Those who could come back and open a locked door, even if they have left."""
        return self.people().filter(user__isnull=False, user__deleted_at=None, removed=False, unknown_to_host=False)

    def claimable(self) -> "MemberSet":
        """Guests' rows, as a guest has no other way back from a new phone."""
        return self.filter(CLAIMABLE)

    def heirs(self) -> "MemberSet":
        """Those who may become the host without being named."""
        return self.able().people().filter(unknown_to_host=False)


class Member(models.Model):
    gathering = models.ForeignKey(Gathering, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships")
    kept_name = models.CharField(max_length=40, help_text="For the standings, once a guest has expired.")
    joined_at = models.BigIntegerField()
    present_until = models.BigIntegerField(default=0)
    resting = models.BooleanField(default=False)
    left = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)
    unknown_to_host = models.BooleanField(default=False, help_text="Came while the host was long gone, so is no heir.")
    total = models.IntegerField(default=0, help_text="Of all evenings. The fields below are this evening's.")
    score = models.IntegerField(default=0)
    wins = models.IntegerField(default=0, help_text="Deals.")
    sessions = models.IntegerField(default=0)
    last_entered = models.SmallIntegerField(default=0, help_text="The latest round that they could have played.")
    last_sat_out = models.SmallIntegerField(default=0)
    sat_out = models.SmallIntegerField(default=0)

    objects = MemberSet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["gathering", "user"], name="one_membership_a_person")]

    def __str__(self) -> str:
        return f"Member {self.pk}"


class Claim(models.Model):
    """A user says that a row is theirs, and waits for a host."""

    gathering = models.ForeignKey(Gathering, models.CASCADE, related_name="claims", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["gathering", "user"], name="one_claim_a_person")]

    def __str__(self) -> str:
        return f"Claim to member {self.member_id}"


class Match(models.Model):
    """One table of a round."""

    table = models.OneToOneField(Table, models.PROTECT, primary_key=True, related_name="+")
    gathering = models.ForeignKey(Gathering, models.CASCADE, related_name="matches", db_index=False)
    evening = models.IntegerField(default=1)
    round = models.SmallIntegerField()
    number = models.SmallIntegerField(help_text="From 1, within its round.")
    over = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["gathering"], condition=Q(over=False), name="matches_in_play")]
        constraints = [
            models.UniqueConstraint(fields=["gathering", "evening", "round", "number"], name="one_start_a_round")
        ]

    def __str__(self) -> str:
        return f"Round {self.round} at {self.table_id}"


class Sitting(models.Model):
    """A member's seat. Its result is theirs whoever plays it out."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="sittings", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="sittings")
    seat = models.SmallIntegerField()
    points = models.SmallIntegerField(null=True, help_text="Null until the table is settled.")
    deals = models.SmallIntegerField(default=0)
    wins = models.SmallIntegerField(default=0)
    chops = models.SmallIntegerField(null=True, help_text="In how many deals, as are the next two. Null until counted.")
    frozen = models.SmallIntegerField(null=True)
    twos = models.SmallIntegerField(null=True, help_text="Was left with a 2.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["match"], condition=Q(chops=None, points__isnull=False), name="to_tally")]
        constraints = [models.UniqueConstraint(fields=["match", "seat"], name="one_member_a_seat")]

    def __str__(self) -> str:
        return f"Seat {self.seat} at {self.match_id}"
