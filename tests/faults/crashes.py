"""A process that dies in the middle of its work, as the database sees it."""

from contextlib import contextmanager
from types import SimpleNamespace

from django.db import connection


class Crash(BaseException):
    """Not an Exception, so that no handler gets to tidy up."""


@contextmanager
def crash_after(statements):
    """Let some SQL statements through, then drop the connection. What it gives says whether that `happened`."""
    crash = SimpleNamespace(happened=False, left=statements)

    def count(execute, *arguments):
        if not crash.left:
            raise Crash
        crash.left -= 1
        return execute(*arguments)

    try:
        with connection.execute_wrapper(count):
            yield crash
    except Crash:
        crash.happened = True
        connection.close()
