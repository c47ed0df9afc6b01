from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from ledger.models import Account

from .engine.terms import Terms
from .record_field import RecordField

ID_PATTERN = "[a-z0-9]{10}"
OPEN = ("waiting", "playing")
SET_ASIDE = "set_aside"  # a status of the row alone: nothing reads or moves its state


class Table(models.Model):
    """`state` is the truth. The other columns, and the rows below, follow it so that they can be queried."""

    id = models.CharField(primary_key=True, max_length=10)
    version = models.IntegerField()
    due_at = models.BigIntegerField(null=True)
    status = models.CharField(max_length=10)
    stake = models.IntegerField()
    buy_in_stakes = models.SmallIntegerField(default=Terms().buy_in)
    rules = models.CharField(max_length=20)
    scoring = models.CharField(max_length=10, default=Terms().scoring)
    size = models.SmallIntegerField(default=Terms().size)
    private = models.BooleanField()
    quick = models.BooleanField(help_text="Made by quick play.")
    drop_in = models.BooleanField(default=False, help_text="Made by Play: a newcomer may take a bot's seat.")
    language = models.CharField(max_length=10, blank=True, default="", help_text="Its maker's, for a link's preview.")
    escrow = models.OneToOneField(Account, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True)
    failures = models.SmallIntegerField(default=0, help_text="Of the server's own steps, in a row.")
    fault = models.TextField(
        blank=True, default="", help_text="Why it was set aside. It stays once the buy-ins are returned."
    )
    state = models.TextField()

    class Meta:
        default_permissions = ("view",)
        permissions = [("stop_table", "Can stop and settle a table")]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="tables_due"),
            models.Index(fields=["status", "stake"], name="tables_by_status"),
            models.Index(fields=["ended_at", "stake", "buy_in_stakes", "size"], name="tables_by_end"),
        ]

    def __str__(self) -> str:
        return self.id


class Seat(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="seats", db_index=False)
    number = models.SmallIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats")
    bot = models.CharField(max_length=10, blank=True)
    occupied = models.BooleanField(default=True, help_text="False once its player may sit elsewhere.")
    held = models.IntegerField(help_text="The buy-in, until the session is settled.")
    seen_at = models.BigIntegerField(
        default=0, help_text="When it last had a connection, at a time that this mattered."
    )
    deals = models.SmallIntegerField(default=0)
    wins = models.SmallIntegerField(default=0)
    net = models.IntegerField(default=0)
    points = models.SmallIntegerField(null=True, help_text="Of a settled session that went by them.")
    won = models.BooleanField(default=False, help_text="The session.")
    public = models.BooleanField(default=False, help_text="Of a settled table.")
    with_people = models.BooleanField(default=False, help_text="A settled one with another who is no bot or program.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["user", "public", "with_people", "deals", "wins", "won"], name="seat_totals")]
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="one_player_a_seat"),
            models.UniqueConstraint(fields=["user"], condition=Q(occupied=True), name="one_table_a_person"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} at {self.table_id}"


class FinishedDeal(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="deals", db_index=False)
    number = models.SmallIntegerField()
    winner = models.SmallIntegerField()
    ended_at = models.DateTimeField(null=True, help_text="Null for a deal from before this was kept.")
    record = RecordField(help_text="As the record route gives it.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "number"], name="one_record_a_deal")]

    def __str__(self) -> str:
        return f"Deal {self.number} at {self.table_id}"


class NetPayment(models.Model):
    """The chips that one seat paid another over a settled session, less what it got back. Only where that is any."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="+", db_index=False)
    payer = models.SmallIntegerField()
    payee = models.SmallIntegerField()
    chips = models.IntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "payer", "payee"], name="one_net_payment_a_pair")]

    def __str__(self) -> str:
        return f"{self.chips} from seat {self.payer} to {self.payee} at {self.table_id}"


class Renaming(models.Model):
    """A player whose past tables still hold an old name."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reached = models.BigIntegerField(null=True, help_text="The id of the oldest seat that is done.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Renaming of {self.user_id}"


class Heartbeat(models.Model):
    """When any process of one role was last alive, and when the role last came back from a gap."""

    role = models.CharField(primary_key=True, max_length=10)
    at = models.BigIntegerField()
    resumed_at = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.role


class ChatLine(models.Model):
    """Kept for a week, so that a report shows staff what was really said."""

    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+")
    topic = models.CharField(max_length=30, blank=True, default="", help_text="Where it was said, if at no table.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_lines")
    seat = models.SmallIntegerField(null=True, help_text="Null for an old line whose author had given the seat up.")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["topic"], name="chat_by_topic")]

    def __str__(self) -> str:
        return self.text


class Review(models.Model):
    """One seat's play in one deal, as the worker judged it."""

    deal = models.ForeignKey(FinishedDeal, models.PROTECT, related_name="reviews", db_index=False)
    seat = models.SmallIntegerField()
    verdict = models.JSONField(null=True, help_text="As the review route gives it.")
    due_at = models.BigIntegerField(null=True, help_text="When to send its task, or send it again. Null once made.")
    tries = models.SmallIntegerField(default=0, help_text="With no verdict and nothing due, it has failed.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="reviews_due")]
        constraints = [models.UniqueConstraint(fields=["deal", "seat"], name="one_review_a_seat")]

    def __str__(self) -> str:
        return f"Review {self.pk}"


class Rating(models.Model):
    PROVISIONAL_SESSIONS = 10
    OPPONENTS_FOR_A_PLACE = 5

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="ratings", db_index=False)
    rules = models.CharField(max_length=20)
    mu = models.FloatField()
    sigma = models.FloatField()
    points = models.IntegerField(help_text="The rating as people see it.")
    sessions = models.IntegerField(default=0)
    opponents = models.IntegerField(default=0, help_text="Different ones, in those sessions.")
    week = models.IntegerField(default=0, help_text="Of the latest rated session.")

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["rules", "-points", "user", "sessions", "opponents", "week"], name="rating_board")
        ]
        constraints = [models.UniqueConstraint(fields=["user", "rules"], name="one_rating_a_rule_set")]

    def __str__(self) -> str:
        return f"{self.rules} {self.points}"

    @property
    def provisional(self) -> bool:
        return self.sessions < self.PROVISIONAL_SESSIONS


class RatingChange(models.Model):
    rating = models.ForeignKey(Rating, models.CASCADE, related_name="changes", db_index=False)
    table = models.ForeignKey(Table, models.PROTECT, related_name="+", db_index=False)
    points = models.IntegerField(help_text="After the session.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["rating", "table"], name="one_change_a_session")]

    def __str__(self) -> str:
        return f"{self.points} after {self.table_id}"


class Rivalry(models.Model):
    """An opponent whom a rated player has met."""

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="rivalries", db_index=False)
    opponent = models.BigIntegerField(help_text="A user id.")
    week = models.IntegerField(help_text="Of their latest session together.")
    sessions = models.IntegerField(help_text="Together, in that week.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["rating", "opponent"], name="one_rivalry_an_opponent")]

    def __str__(self) -> str:
        return f"Rivalry with {self.opponent}"


class Winnings(models.Model):
    """A player's net chips from public tables of four people."""

    ALL_TIME = 0

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="winnings", db_index=False)
    week = models.IntegerField(help_text="An ISO year and week such as 202701, or 0 for all time.")
    chips = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["week", "-chips", "user"], name="winnings_board")]
        constraints = [models.UniqueConstraint(fields=["user", "week"], name="one_total_a_week")]

    def __str__(self) -> str:
        return f"{self.chips} in week {self.week}"
