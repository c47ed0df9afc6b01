"""The session engine: Django's own, with a check of the cookie, and plain SQL for what every request asks."""

from typing import Any

from django.contrib.sessions.backends import db
from django.db import connection
from django.utils import timezone

from plumbing.db import sql

_DATA = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # A cookie can hold any character, and PostgreSQL raises an error on some.
        super().__init__(session_key if session_key and session_key.isascii() and session_key.isalnum() else None)

    def load(self) -> dict[str, Any]:
        found = sql.execute(_DATA, self.session_key, connection.ops.adapt_datetimefield_value(timezone.now()))
        return self.decode(found[0][0]) if found else super().load()
