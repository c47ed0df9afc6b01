import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, verify_password
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ledger.models import Account
from ledger.services import open_wallet
from plumbing import dates

from . import avatars, names
from .auth import passwords

DERIVED = ("name_key", "name_outline", "plain_name", "search_text")


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        return self.filter(name_key=names.key(name))

    def with_a_profile(self) -> models.QuerySet["User"]:
        """Registered players and programs, unless suspended or deleted."""
        return self.filter(Q(wallet__isnull=False) | Q(owner__is_active=True), is_active=True)

    def once_named(self, name: str) -> models.QuerySet["User"]:
        """The account or program from which staff took this name."""
        return self.filter(former_names__key=names.key(name)).exclude(wallet=None, owner=None)

    def has_look_alike(self, name: str) -> bool:
        near = self.filter(name_outline=names.outline(name)).values_list("username", flat=True)
        return any(names.read_alike(name, other) for other in near)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(self, username: str, email: str = "", password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=username, email=email, **fields)
        user.set_password(password)
        user.register()
        return user

    def create_superuser(self, username: str, email: str = "", password: str | None = None, **fields: Any) -> "User":
        return self.create_user(username, email, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    """A guest; a registered player, who has a wallet; or a program, which has an owner."""

    username = models.CharField(_("name"), max_length=40, unique=True, validators=[names.validate_spelling])
    name_key = models.CharField(max_length=160, unique=True, editable=False)
    name_outline = models.CharField(max_length=160, db_index=True, editable=False, default="")
    plain_name = models.CharField(max_length=160, db_index=True, editable=False, default="")
    search_text = models.TextField(editable=False, help_text="For staff: it holds the address.")
    avatar = models.CharField(max_length=10, blank=True, default="", help_text="Blank until one is chosen.")
    email = models.EmailField(_("email"), blank=True, db_index=True)
    joins_by_address = models.BooleanField(
        default=True, editable=False, help_text="Whether Google may sign in by the address. Not once disconnected."
    )
    kept_longer = models.BooleanField(default=False, editable=False, help_text="A guest with scores to come back to.")
    suspension_reason = models.TextField(blank=True, default="", editable=False)
    wallet = models.OneToOneField(Account, models.PROTECT, null=True, editable=False, related_name="user")
    owner = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="programs")
    hides_presence = models.BooleanField(default=False)
    muted_until = models.DateTimeField(null=True, editable=False)
    mute_reason = models.TextField(blank=True, default="", editable=False)
    off_boards = models.BooleanField(default=False, editable=False)
    off_boards_reason = models.TextField(blank=True, default="", editable=False)
    rename_reason = models.TextField(blank=True, default="", editable=False, help_text="Until they choose a new name.")
    is_staff = models.BooleanField("staff", default=False)
    is_active = models.BooleanField("active", default=True)
    registered_at = models.DateTimeField(null=True, editable=False, db_index=True)
    deleted_at = models.DateTimeField(null=True, editable=False)
    last_seen = models.DateTimeField(default=timezone.now, editable=False, db_index=True)
    kept_session_hash = models.CharField(
        max_length=64, editable=False, default="", help_text="From before the password was hashed anew."
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["email"]

    class Meta:
        verbose_name = "player"
        default_permissions = ("view",)
        permissions = [
            ("adjust_balance", "Can adjust a player's balance"),
            ("suspend_user", "Can suspend and restore a player"),
            ("moderate", "Can mute and rename players, take them off the boards, and close reports"),
            ("export_chips", "Can export balances and transfers"),
            ("reset_password", "Can make a link that resets a player's password"),
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(is_active=False), name="inactive_users"),
            models.Index(fields=["id"], condition=Q(off_boards=True), name="users_off_boards"),
        ]

    def derive_names(self) -> None:
        self.username, self.email = names.tidy(self.username), self.email.strip().lower()
        self.name_key, self.name_outline = names.key(self.username), names.outline(self.username)
        self.plain_name, self.search_text = names.plain(self.username), names.plain(f"{self.username} {self.email}")

    def save(self, **options: Any) -> None:
        """Names are derived here because allauth and Django's commands save users too."""
        fields = set(options.get("update_fields") or ())
        if not fields or fields & {"username", "email"}:
            self.derive_names()
        if fields & {"username", "email"}:
            options["update_fields"] = {*fields, *DERIVED}
        if "password" in fields:
            options["update_fields"] = {*options["update_fields"], "kept_session_hash"}
        super().save(**options)

    def set_password(self, raw_password: str | None) -> None:
        self.kept_session_hash = ""
        super().set_password(raw_password and passwords.normal(raw_password))

    def set_unusable_password(self) -> None:
        self.kept_session_hash = ""
        self.password = UNUSABLE_PASSWORD_PREFIX + secrets.token_hex(20)  # Django's asks the system for each letter

    def check_password(self, raw_password: str) -> bool:
        """However its accents were typed. One that is stored in an older way is stored anew."""
        for spelling in passwords.spellings(raw_password):
            correct, outdated = verify_password(spelling, self.password)
            if correct:
                if outdated or spelling != passwords.normal(raw_password):
                    self._hash_anew(raw_password)
                return True
        return False

    def get_session_auth_hash(self) -> str:
        return self.kept_session_hash or super().get_session_auth_hash()

    def _hash_anew(self, raw_password: str) -> None:
        """Django would sign the player out on every other device, perhaps in mid-deal."""
        stored, kept = self.password, self.get_session_auth_hash()
        self.set_password(raw_password)
        self.kept_session_hash, self._password = kept, None
        # Not over a password that was changed meanwhile.
        User.objects.filter(pk=self.pk, password=stored).update(password=self.password, kept_session_hash=kept)

    @property
    def is_guest(self) -> bool:
        return self.wallet_id is None and self.owner_id is None

    @property
    def is_registered(self) -> bool:
        return self.wallet_id is not None

    @property
    def is_program(self) -> bool:
        return self.owner_id is not None

    @property
    def is_muted(self) -> bool:
        return self.muted_until is not None and self.muted_until > timezone.now()

    @property
    def shown_avatar(self) -> str:
        return self.avatar or avatars.given_to(self.pk)

    @property
    def nickname(self) -> str:
        return names.nickname_in(self.username)

    def was_named(self, name: str) -> bool:
        return self.former_names.filter(key=names.key(name)).exists()

    @transaction.atomic
    def register(self) -> None:
        """Save a new user, or a guest with their chosen name, as a player with welcome chips."""
        still_a_guest = User.objects.select_for_update(no_key=True).filter(pk=self.pk, wallet=None, is_active=True)
        if self.pk and not still_a_guest.exists():
            raise ValidationError(_("You have signed up already. Sign in to go on."))
        if self.pk and self.was_named(self.username):
            raise ValidationError(_("That name is taken. Choose another."))
        self.registered_at = self.last_seen = dates.now()
        self.rename_reason = ""
        self.save()
        self.wallet = open_wallet(str(self.pk))
        self.save(update_fields=["wallet"])


class FormerName(models.Model):
    """A name that staff took."""

    user = models.ForeignKey(User, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=160)
    key = models.CharField(max_length=160, db_index=True)
    plain = models.CharField(max_length=160)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Token(models.Model):
    """What a program signs in with. It is long and random, so a quick hash is enough."""

    program = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Token of {self.program_id}"


class Relation(models.Model):
    class Kind(models.TextChoices):
        FOLLOW = "follow"
        BLOCK = "block"

    user = models.ForeignKey(User, models.CASCADE, related_name="relations", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=6, choices=Kind)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["other", "kind", "user"], name="relations_to")]
        constraints = [models.UniqueConstraint(fields=["user", "other"], name="one_relation_a_pair")]

    def __str__(self) -> str:
        return f"{self.user_id} {self.kind} {self.other_id}"


class Case(models.Model):
    """One item of staff's queue, however many report it. It keeps its own evidence, and so outlasts any account."""

    class Kind(models.TextChoices):
        CHAT = "chat", _("Chat")
        NAME = "name", _("Name")
        CHEATING = "cheating", _("Cheating")

    key = models.CharField(max_length=240, unique=True, help_text="What makes two reports the same.")
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.ForeignKey(User, models.SET_NULL, null=True, related_name="cases")
    name = models.CharField(max_length=40, help_text="The subject's, when first reported.")
    place = models.CharField(max_length=30, blank=True, help_text="A table's id, or another topic.")
    lines = models.JSONField(default=list, help_text="Each has `name`, `text`, `at` and whether it is `reported`.")
    opened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, db_index=True)
    outcome = models.CharField(max_length=12, blank=True, help_text="The kind of staff action that closed it.")

    class Meta:
        verbose_name = "report"
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Case {self.pk}"


class Report(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="reports", db_index=False)
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["case", "reporter"], name="one_report_a_case")]

    def __str__(self) -> str:
        return f"Report {self.pk}"


class OutgoingMail(models.Model):
    """A message that is yet to be sent. Its row goes once the mail server has taken it."""

    class Trouble(models.TextChoices):
        SERVER = "server", "The mail server cannot be used"
        DEFERRED = "deferred", "The mail server put this message off"
        REFUSED = "refused", "The mail server refused this message"

    to = models.EmailField(db_index=True)
    subject = models.TextField()
    body = models.TextField()
    decoy = models.BooleanField(default=False, help_text="Only tries the server. See `outbox.queue_decoy`.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True, help_text="Null once given up.")
    tries = models.IntegerField(default=0)
    trouble = models.CharField(max_length=10, choices=Trouble, blank=True, help_text="At the latest try.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Mail {self.pk}"
