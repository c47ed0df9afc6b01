"""Sign-ins as a long-lived socket holds them: a few strings, not a session and a user object."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, get_user
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from plumbing.prepared import prepared
from plumbing.sql import among, given

from . import programs
from .models import User
from .sessions import SessionStore

_ENDED = """
    SELECT given.* FROM {}
    WHERE NOT EXISTS (SELECT 1 FROM django_session WHERE session_key = given.session_key AND expire_date > %s)
       OR NOT EXISTS (
           SELECT 1 FROM accounts_user
           WHERE id = given.user_id AND is_active
               AND (password = given.password OR kept_session_hash = given.session_hash)
       )
"""


class SignIn(NamedTuple):
    user_id: int
    session_key: str
    password_hash: str
    session_hash: str


class TokenSignIn(NamedTuple):
    user_id: int
    digest: str


AnySignIn = SignIn | TokenSignIn


def find_program(token: str) -> TokenSignIn:
    """Raises Refusal."""
    return TokenSignIn(programs.signed_in_by(token).pk, programs.digest(token))


@prepared
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


def user_of(request: HttpRequest) -> User | AnonymousUser:
    """Django's `get_user`, with a short way for a sign-in that is in order."""
    session = request.session
    if SESSION_KEY not in session:
        return AnonymousUser()
    user = _active_user.first(int(session[SESSION_KEY]))
    if user and constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash()):
        return user
    return get_user(request)


def find(session_key: str | None) -> SignIn | None:
    if not session_key:
        return None
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = user_of(request)
    if not user.is_authenticated:
        return None
    return SignIn(user.pk, session_key, user.password, user.get_session_auth_hash())


def ended(sign_ins: Collection[AnySignIn]) -> set[AnySignIn]:
    """Those that were signed out or revoked, or whose user has since changed password or been deactivated."""
    tokens = {each.digest: each for each in sign_ins if isinstance(each, TokenSignIn)}
    working = (
        programs.working().filter(among("digest", list(tokens))).values_list("digest", flat=True) if tokens else ()
    )
    revoked = tokens.keys() - working
    return {
        *map(tokens.__getitem__, revoked),
        *_ended_sessions([each for each in sign_ins if isinstance(each, SignIn)]),
    }


def _ended_sessions(sign_ins: Collection[SignIn]) -> set[SignIn]:
    if not sign_ins:
        return set()
    table, rows = given(sign_ins, user_id="bigint", session_key="text", password="text", session_hash="text")
    with connection.cursor() as cursor:
        cursor.execute(_ENDED.format(table), [rows, connection.ops.adapt_datetimefield_value(timezone.now())])
        return {SignIn(*row) for row in cursor.fetchall()}
