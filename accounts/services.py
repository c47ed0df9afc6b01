import secrets
from collections.abc import Collection
from datetime import timedelta
from itertools import count

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from plumbing import dates
from plumbing.db.batches import delete_in_batches
from plumbing.db.sql import among
from plumbing.refusal import Refusal

from . import names
from .models import OutgoingMail, Token, User
from .moderation import sanctions
from .social import relations

GUEST_LIFE = timedelta(days=30)
LONGER_GUEST_LIFE = timedelta(days=400)  # from one Tết to the next, and the most that Chrome keeps a cookie
SEEN_EVERY = timedelta(minutes=1)
ONLINE_WITHIN = 2.5 * SEEN_EVERY
BACKEND = "allauth.account.auth_backends.AuthenticationBackend"


def create_guest() -> User:
    """A guest with a short number, which grows longer only when short ones are taken."""
    for attempt in count():
        lowest = 10 ** (3 + attempt)
        guest = User(username=_("Guest %(number)s") % {"number": lowest + secrets.randbelow(9 * lowest)})
        guest.set_unusable_password()
        try:
            with transaction.atomic():
                guest.save(force_insert=True)
        except IntegrityError:
            continue
        break
    return guest


def sign_in_guest(request: HttpRequest) -> User:
    with transaction.atomic():
        guest = create_guest()
        sanctions.inherit_mute(request, guest)
        login(request, guest, BACKEND)
    return guest


@transaction.atomic
def give_nickname(guest: User, nickname: str) -> User:
    """Raises ValidationError for one that a player may not take."""
    user = User.objects.select_for_update(no_key=True).get(pk=guest.pk)  # they may be signing up in another tab
    if not user.is_guest:
        raise Refusal("not_eligible", why="not_a_guest")
    names.validate_nickname(nickname := names.tidy(nickname))
    if user.was_named(nickname):
        raise ValidationError(_("That name is taken. Choose another."))
    user.username, user.rename_reason = names.with_nickname(user.username, nickname), ""
    # A guest's number is free for another once they have a nickname.
    if User.objects.named(user.username).exclude(pk=user.pk).exists():
        raise ValidationError(_("Another guest has that nickname. Choose another."))
    user.save(update_fields=["username", "rename_reason"])
    return user


def choose_avatar(user: User, avatar: str) -> None:
    user.avatar = avatar
    user.save(update_fields=["avatar"])


def hide_presence(user: User, *, hidden: bool) -> None:
    user.hides_presence = hidden
    user.save(update_fields=["hides_presence"])


@transaction.atomic
def mark_seen(user_ids: Collection[int]) -> None:
    # Waiting for a user whom a settlement holds could deadlock, and they will be marked next time.
    free = User.objects.select_for_update(skip_locked=True, no_key=True).filter(among("id", user_ids))
    User.objects.filter(among("id", list(free.values_list("pk", flat=True)))).update(last_seen=dates.now())


def keep_longer(user: User) -> None:
    """For a guest who has something to come back to. Their cookie follows with the answer to this request."""
    if user.is_guest and not user.kept_longer:
        user.kept_longer = True
        user.save(update_fields=["kept_longer"])


def expire_guests() -> None:
    now = timezone.now()
    unseen = User.objects.filter(wallet=None, owner=None, last_seen__lt=now - GUEST_LIFE)
    delete_in_batches(unseen.exclude(kept_longer=True, last_seen__gte=now - LONGER_GUEST_LIFE), 100)


def name_once_deleted(user: User) -> str:
    return f"Deleted {user.pk}"


@transaction.atomic
def anonymise(user: User) -> None:
    """Remove all that names a person. The row and its wallet stay, since transfers point at them."""
    addresses = EmailAddress.objects.filter(user=user)
    # Not the mail of an address that they only typed, and that is another account's.
    anothers = EmailAddress.objects.filter(verified=True).exclude(user=user).values("email")
    typed = [user.email, *addresses.values_list("email", flat=True)]
    OutgoingMail.objects.filter(to__in=typed).exclude(to__in=anothers).delete()
    addresses.delete()
    Token.objects.filter(program=user).delete()
    for way_in in (SocialAccount, Authenticator):
        way_in.objects.filter(user=user).delete()
    user.former_names.all().delete()
    user.rename_reason = user.mute_reason = user.off_boards_reason = user.suspension_reason = ""
    user.groups.clear()
    user.user_permissions.clear()
    user.username, user.email, user.avatar = name_once_deleted(user), "", ""
    user.is_active = user.is_staff = user.is_superuser = False
    user.deleted_at = timezone.now()
    user.set_unusable_password()
    user.save()
    relations.forget(user)  # once the row is locked, which keeps out new ones
