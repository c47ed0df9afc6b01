"""The session engine: Django's, with fewer and cheaper queries."""

import secrets
from copy import deepcopy
from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from plumbing.prepared import insert, prepared


@prepared
def _data(key: str, now: datetime) -> QuerySet[Session, tuple[str]]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).values_list("session_data")


class SessionStore(db.SessionStore):
    _as_created: dict[str, Any] | None = None

    def load(self) -> dict[str, Any]:
        for [data] in _data(self.session_key, timezone.now()):
            return self.decode(data)
        self._session_key = None
        return {}

    def create(self) -> None:
        """A key has 160 random bits, so there is no need to ask whether it is in use."""
        data = self._get_session(no_load=True)  # type: ignore[attr-defined]
        self._session_key = secrets.token_hex(20)
        insert(self.create_model_instance(data))
        self.modified, self._as_created = True, deepcopy(data)

    def save(self, must_create: bool = False) -> None:
        """Not again, if this request has just created it as it stands."""
        as_created, self._as_created = self._as_created, None
        if self.session_key is None or as_created != dict(self.items()):
            super().save(must_create)

    def cycle_key(self) -> None:
        """One that has yet to be stored gets a new key when it is."""
        if self.session_key is None:
            self.modified = True
        else:
            super().cycle_key()

    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can spell any character, and PostgreSQL raises an error on some."""
        return key is not None and len(key) >= 8 and key.isascii() and key.isalnum()
