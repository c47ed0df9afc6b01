import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from plumbing.db import long_connections
from tests.support.programs import wait_for


def test_a_thread_checks_its_connection_once_after_another_has_failed(monkeypatch):
    checks = []
    monkeypatch.setattr(long_connections, "drop_if_broken", lambda: checks.append("checked"))
    long_connections.check_if_another_failed()
    checks.clear()
    long_connections.check_if_another_failed()
    assert checks == []
    with ThreadPoolExecutor(1) as another:
        another.submit(long_connections.reconnect).result()
    long_connections.check_if_another_failed()
    long_connections.check_if_another_failed()
    assert checks == ["checked"]


@pytest.fixture
def thread(transactional_db):
    with ThreadPoolExecutor(1) as thread:
        yield thread
        thread.submit(long_connections.reconnect)


@pytest.fixture
def lock_holder(thread):
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        yield holder


def begin_and_commit(patience_ms, asked):
    def note(execute, sql, *rest):
        asked.append(sql)
        return execute(sql, *rest)

    long_connections.wait_at_most(patience_ms)
    with connection.execute_wrapper(note), transaction.atomic():
        return "committed"


def test_a_thread_that_play_depends_on_keeps_asking_for_sqlites_lock_on_each_new_connection(thread, lock_holder):
    thread.submit(long_connections.wait_at_most, 60_000)
    thread.submit(long_connections.reconnect)
    thread.submit(lambda: connection.ensure_connection())
    asked = []
    done = thread.submit(begin_and_commit, 60_000, asked)
    wait_for(lambda: len(asked) > 50)
    lock_holder.execute("COMMIT")
    assert (done.result(), set(asked)) == ("committed", {"BEGIN IMMEDIATE"})


def test_it_gives_up_when_its_time_is_over(thread, lock_holder):
    with pytest.raises(OperationalError, match="locked"):
        thread.submit(begin_and_commit, 20, []).result()


def test_it_does_not_repeat_a_statement_that_failed_for_another_reason(thread):
    asked = []

    def fail(execute, sql, *rest):
        asked.append(sql)
        return execute("SELECT * FROM nowhere", *rest)

    def work():
        long_connections.wait_at_most(1_000)
        with connection.execute_wrapper(fail), connection.cursor() as cursor:
            cursor.execute("SELECT 1")

    with pytest.raises(OperationalError, match="no such table"):
        thread.submit(work).result()
    assert asked == ["SELECT 1"]
