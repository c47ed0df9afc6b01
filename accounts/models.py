from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ledger.models import Account
from ledger.services import open_wallet

from . import names


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        return self.filter(name_key=names.key(name))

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
    """A guest, or a registered player: one who has a wallet."""

    username = models.CharField(_("name"), max_length=40, unique=True, validators=[names.validate])
    name_key = models.CharField(max_length=160, unique=True, editable=False)
    search_text = models.TextField(editable=False)
    email = models.EmailField(_("email"), blank=True)
    wallet = models.OneToOneField(Account, models.PROTECT, null=True, editable=False, related_name="user")
    is_staff = models.BooleanField("staff", default=False)
    is_active = models.BooleanField("active", default=True)
    registered_at = models.DateTimeField(null=True, editable=False, db_index=True)
    deleted_at = models.DateTimeField(null=True, editable=False)
    last_seen = models.DateTimeField(default=timezone.now, editable=False, db_index=True)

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
            ("export_chips", "Can export balances and transfers"),
        ]
        constraints = [models.UniqueConstraint(fields=["email"], condition=~Q(email=""), name="one_account_an_email")]

    def save(self, **options: Any) -> None:
        # Derived here because allauth and Django's commands save users too.
        self.username, self.email = names.tidy(self.username), self.email.strip().lower()
        self.name_key = names.key(self.username)
        self.search_text = names.plain(f"{self.username} {self.email}")
        if {"username", "email"} & set(options.get("update_fields") or ()):
            options["update_fields"] = {*options["update_fields"], "name_key", "search_text"}
        super().save(**options)

    @property
    def is_guest(self) -> bool:
        return self.wallet_id is None

    @transaction.atomic
    def register(self) -> None:
        """Save a new user, or a guest with their chosen name, as a player with welcome chips."""
        if self.pk and not User.objects.select_for_update(no_key=True).filter(pk=self.pk, wallet=None).exists():
            raise ValidationError(_("You have signed up already. Sign in to go on."))
        self.registered_at = timezone.now()
        self.save()
        self.wallet = open_wallet(str(self.pk))
        self.save(update_fields=["wallet"])
