"""The guard that fails any test in which the product does slow work where others must wait for it."""

from allauth.core import context
from django.contrib.auth import hashers
from django.core.mail import EmailMessage
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.transaction import Atomic
from django.template import Template

from accounts.auth.passwords import Hasher

# The longest transactions are a sweep's batch of a hundred tables and a whole session of the demo.
MOST_QUERIES = 400


def transaction_now():
    """The product's own, and not the one that pytest-django wraps a test in."""
    return next((block for block in connection.atomic_blocks if not block._from_testcase), None)


class SlowWorkGuard:
    def __init__(self, monkeypatch):
        self.faults = []
        for hasher in (hashers.MD5PasswordHasher, hashers.PBKDF2PasswordHasher, Hasher):
            for method in ("encode", "verify"):
                self._before(monkeypatch, hasher, method, self._hashing)
        self._before(monkeypatch, EmailMessage, "send", self._mailing)
        self._before(monkeypatch, Template, "render", lambda *_: self._not_in_a_transaction("rendering"))
        self._before(monkeypatch, Atomic, "__enter__", self._beginning)
        self._before(monkeypatch, CursorWrapper, "_execute_with_wrappers", self._querying)

    @staticmethod
    def _before(monkeypatch, owner, name, look):
        real = getattr(owner, name)

        def watched(*args, **kwargs):
            look(*args)
            return real(*args, **kwargs)

        monkeypatch.setattr(owner, name, watched)

    def _not_in_a_transaction(self, work):
        if transaction_now():
            self.faults.append(f"{work} in a transaction")

    def _hashing(self, *_):
        self._not_in_a_transaction("hashing")
        page = context.request and context.request.resolver_match
        if page and not (context.request.method == "POST" and hasattr(page.func, "hashes_passwords")):
            self.faults.append(f"hashing at {page.route}, which is not marked for it")

    def _mailing(self, *_):
        self._not_in_a_transaction("mail")
        if context.request:
            self.faults.append("mail from a page")

    def _beginning(self, *_):
        if transaction_now() is None:
            connection.queries_in_transaction = 0

    def _querying(self, cursor, sql, *_):
        if "READ ONLY" in str(sql):  # the audit's snapshot, for which nobody waits
            connection.queries_in_transaction = float("-inf")
        if transaction_now():
            connection.queries_in_transaction += 1
            if connection.queries_in_transaction == MOST_QUERIES:
                self.faults.append("a long loop of queries in a transaction")
