"""What staff may do to a player short of suspending them. The player sees each reason."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.signals import user_signed_up
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.auth.access import signed_in
from accounts.models import User
from plumbing.refusal import Refusal

MUTED = "muted_user"  # in the session


def mute(user: User, length: timedelta, reason: str) -> None:
    """No length lifts it."""
    user.muted_until, user.mute_reason = (timezone.now() + length, reason) if length else (None, "")
    user.save(update_fields=["muted_until", "mute_reason"])


@contextmanager
def remembering_a_mute(request: HttpRequest) -> Iterator[None]:
    """Around signing in or out, which empties the session."""
    user = signed_in(request)
    muted = user.pk if user and user.is_muted else request.session.get(MUTED)
    yield
    if muted:
        request.session[MUTED] = muted


@receiver(user_signed_up)
def inherit_mute(request: HttpRequest, user: User, **_: Any) -> None:
    """A new guest or account is muted for as long as the last one in that browser is."""
    if MUTED in request.session and (last := User.objects.filter(pk=request.session[MUTED]).first()) and last.is_muted:
        user.muted_until, user.mute_reason = last.muted_until, last.mute_reason
        user.save(update_fields=["muted_until", "mute_reason"])


def refuse_if_muted(user: User) -> None:
    """A program is muted with its owner."""
    for each in filter(None, (user, user.owner)):
        if each.is_muted and each.muted_until:
            raise Refusal("not_eligible", why="muted", reason=each.mute_reason, until=each.muted_until.isoformat())


def keep_off_boards(user: User, reason: str | None) -> None:
    """None puts them back."""
    user.off_boards, user.off_boards_reason = reason is not None, reason or ""
    user.save(update_fields=["off_boards", "off_boards_reason"])


def take_name(user: User, reason: str) -> None:
    """A plain name stands in until they choose another. An account still signs in by the old, which nobody may take."""
    if not user.rename_reason:
        name = user.nickname or user.username
        user.former_names.create(name=name, key=names.key(name), plain=names.plain(name))
        user.username = _stand_in(user)
    user.rename_reason = reason
    user.save(update_fields=["username", "rename_reason"])


def choose_new_name(user: User, typed: str) -> User:
    """For an account whose name was taken. Raises ValidationError."""
    name = get_adapter().clean_username(typed, program=user.is_program)
    try:
        with transaction.atomic():
            user = User.objects.select_for_update(no_key=True).get(pk=user.pk)
            if not user.rename_reason:
                raise Refusal("not_eligible", why="not_a_guest")
            user.username, user.rename_reason = name, ""
            user.save(update_fields=["username", "rename_reason"])
    except IntegrityError:
        raise ValidationError(_("That name is taken. Choose another.")) from None
    return user


def _stand_in(user: User) -> str:
    word = "Guest" if user.is_guest else "Player"
    while User.objects.named(name := f"{word} {100_000 + secrets.randbelow(900_000)}").exists():
        pass
    return name
