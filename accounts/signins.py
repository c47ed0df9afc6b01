"""Sign-ins as a long-lived socket holds them: a few strings, not a session and a user object."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from .lookups import among
from .models import User


class SignIn(NamedTuple):
    user_id: int
    session_key: str
    password_hash: str


def find(session_key: str | None) -> SignIn | None:
    if not session_key:
        return None
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
    return SignIn(user.pk, session_key, user.password) if user.is_authenticated else None


def ended(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """Those that were signed out, or whose user has since changed password or been deactivated."""
    if not sign_ins:
        return set()
    keys = among("session_key", [sign_in.session_key for sign_in in sign_ins])
    open_keys = set(Session.objects.filter(keys, expire_date__gt=timezone.now()).values_list("pk", flat=True))
    users = User.objects.filter(among("id", [sign_in.user_id for sign_in in sign_ins]), is_active=True)
    hashes = dict(users.values_list("pk", "password"))
    return {
        sign_in
        for sign_in in sign_ins
        if sign_in.session_key not in open_keys or hashes.get(sign_in.user_id) != sign_in.password_hash
    }
