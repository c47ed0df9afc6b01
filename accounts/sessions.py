"""The session engine."""

from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can spell any character, and PostgreSQL raises an error on some."""
        return key is not None and len(key) >= 8 and key.isascii() and key.isalnum()
