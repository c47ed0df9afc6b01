"""The session engine: Django's own, behind a check of the cookie."""

from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # A cookie can hold any character, and PostgreSQL raises an error on some.
        super().__init__(session_key if session_key and session_key.isascii() and session_key.isalnum() else None)
