"""Sign-ins as a long-lived socket holds them: a few strings, not a session and a user object."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.db import connection
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from plumbing.db import sql
from plumbing.db.sql import among, given

from . import programs
from .sessions import SessionStore

_ACTIVE_USER = "SELECT id, password, kept_session_hash FROM accounts_user WHERE id = %s AND is_active"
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


def find(session_key: str) -> SignIn | None:
    """What `django.contrib.auth.get_user` checks, in plain SQL: every socket asks, and thousands after a restart."""
    session = SessionStore(session_key)
    for pk, password, kept in sql.execute(_ACTIVE_USER, int(session.get(SESSION_KEY, 0))):
        session_hash = User(password=password, kept_session_hash=kept).get_session_auth_hash()
        if constant_time_compare(session.get(HASH_SESSION_KEY, ""), session_hash):
            return SignIn(pk, session_key, password, session_hash)
    return None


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
