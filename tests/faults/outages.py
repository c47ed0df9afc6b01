"""What the chaos run does to a site. Each outage lasts for its `with` block, and leaves the part starting again."""

import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager, suppress

import psutil
import psycopg

from tests.support.programs import Postgres, wait_for

# It fails the commit itself, after every statement has seemed to work.
FULL_DISK = """
    CREATE TABLE IF NOT EXISTS disk_is_full ();
    CREATE FUNCTION refuse_when_full() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS (SELECT FROM disk_is_full) THEN RAISE disk_full; END IF;
        RETURN NULL;
    END $$;
    CREATE CONSTRAINT TRIGGER full_disk AFTER INSERT OR UPDATE ON tables_table
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse_when_full();
    CREATE CONSTRAINT TRIGGER full_disk AFTER INSERT OR UPDATE ON tables_heartbeat
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse_when_full();
"""


@contextmanager
def own_postgres():
    # Not under pytest's folder, which the server's user could not enter.
    with tempfile.TemporaryDirectory(prefix="tienlen-pg-") as folder:
        server = Postgres(folder).start()
        try:
            yield server
        finally:
            server.stop()


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def to_each(processes, action):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            action(process)


def kill(processes):
    def dead(process):
        with suppress(psutil.NoSuchProcess):
            # A process whose first thread has ended may still hold its files in the others.
            return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return True

    to_each(processes, psutil.Process.kill)
    wait_for(lambda: all(map(dead, processes)))


def kill_server(server):
    # Stopped first, so that it starts no child between the listing and the kill.
    psutil.Process(server.process.pid).suspend()
    kill(family(server.process.pid))
    server.process.wait()


@contextmanager
def paused(processes):
    to_each(processes, psutil.Process.suspend)
    try:
        yield
    finally:
        to_each(processes, psutil.Process.resume)


class Outages:
    """`back_at` is when the part was started again. For a child of `serve` that is taken to be the kill itself."""

    def __init__(self, site, postgres):
        self.site, self.postgres = site, postgres
        self.back_at = None
        if postgres:
            self._run(FULL_DISK)

    def web_killed(self):
        return self._child_killed("daphne")

    def worker_killed(self):
        return self._child_killed("celery")

    def redis_killed(self):
        return self._child_killed("redis")

    @contextmanager
    def postgresql_killed(self):
        kill_server(self.postgres)
        yield
        self.back_at = time.monotonic()
        self.postgres.start()

    @contextmanager
    def all_killed(self):
        kill_server(self.site)
        if self.postgres:
            kill_server(self.postgres)
        yield
        self.back_at = time.monotonic()
        if self.postgres:
            self.postgres.start()
        self.site.start(wait=False)

    @contextmanager
    def worker_paused(self):
        with paused(family(self._child("celery").pid)):
            yield
        self.back_at = time.monotonic()

    @contextmanager
    def expert_hung(self):
        """Nothing resumes it: the site must replace it."""
        expert = self._child("expert")
        expert.suspend()
        self.back_at = time.monotonic()
        yield
        wait_for(lambda: not expert.is_running())

    def wait_for_the_expert(self):
        wait_for(lambda: "Its clock is running, and the expert bot answers" in self.site.manage("doctor").stdout, 180)

    @contextmanager
    def database_locked(self):
        with closing(self._connect()) as holder:
            holder.execute("BEGIN; LOCK tables_table IN EXCLUSIVE MODE" if self.postgres else "BEGIN IMMEDIATE")
            yield holder
        self.back_at = time.monotonic()

    @contextmanager
    def database_full(self):
        with self._commits_refused() if self.postgres else self._writes_refused():
            yield
        self.back_at = time.monotonic()

    @contextmanager
    def _child_killed(self, word):
        child = self._child(word)
        self.back_at = time.monotonic()
        kill([child])
        yield

    @contextmanager
    def _commits_refused(self):
        self._run("INSERT INTO disk_is_full DEFAULT VALUES")
        yield
        self._run("DELETE FROM disk_is_full")

    @contextmanager
    def _writes_refused(self):
        """The system itself refuses SQLite's writes, as no file may hold a byte."""
        writers = [self._child("daphne"), *family(self._child("celery").pid)]
        allowed, most = psutil.Process().rlimit(psutil.RLIMIT_FSIZE)
        to_each(writers, lambda process: process.rlimit(psutil.RLIMIT_FSIZE, (0, most)))
        yield
        to_each(writers, lambda process: process.rlimit(psutil.RLIMIT_FSIZE, (allowed, most)))

    def _child(self, word):
        [child] = wait_for(lambda: self.site.children(word))
        return child

    def _connect(self):
        if self.postgres:
            return psycopg.connect(host=str(self.postgres.folder), user="tienlen", dbname="postgres", autocommit=True)
        return sqlite3.connect(self.site.data / "tienlen.sqlite3", timeout=60, isolation_level=None)

    def _run(self, sql):
        with closing(self._connect()) as connection:
            connection.execute(sql)
