"""Sign-ins as a long-lived socket holds them: a few strings, not a session and a user object."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth import get_user
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from plumbing.db.sql import among, given

from . import programs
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


def find(session_key: str | None) -> SignIn | None:
    if not session_key:
        return None
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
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
