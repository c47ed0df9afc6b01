import lzma
import os
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.db import connection

from plumbing.models import SiteInfo
from tests.faults.outages import own_postgres
from tests.support.programs import wait_for
from tests.support.site import DATABASE, ROOT, Site, prepared_data
from tienlen_site.maintenance import daily_backups
from tienlen_site.runtime.site import sole_use_of_data


def make_site(path, mark):
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("PRAGMA journal_mode=WAL")
    database.executescript(
        "CREATE TABLE django_migrations (app, name); CREATE TABLE tables_table (id);"
        "CREATE TABLE ledger_transfer (key); CREATE INDEX keys ON ledger_transfer (key)"
    )
    database.execute("INSERT INTO ledger_transfer VALUES (?)", [mark])
    return database


def mark_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT key FROM ledger_transfer").fetchone()[0]


@pytest.fixture
def live(tmp_path, monkeypatch):
    """A small stand-in for the site's database, in a folder of its own."""
    if connection.vendor != "sqlite":
        pytest.skip("for the embedded database")
    (path := tmp_path / "data" / "tienlen.sqlite3").parent.mkdir()
    make_site(path, "live").close()
    monkeypatch.setitem(connection.settings_dict, "NAME", str(path))
    return path


@pytest.fixture
def backup(tmp_path):
    make_site(path := tmp_path / "bản sao #1?.sqlite3", "backed up").close()
    return path


@pytest.fixture
def noted(monkeypatch):
    """What staff would be shown, as `live` has no room for it."""
    notes = {}
    monkeypatch.setattr(daily_backups.site_info, "note", notes.update)
    monkeypatch.setattr(daily_backups.site_info, "read", lambda: SiteInfo(**notes))
    return notes


def test_daily_backups_are_made_once_a_day_and_old_ones_go_only_for_a_sound_new_one(live, tmp_path, settings, noted):
    settings.TIENLEN_BACKUP_DIR, settings.TIENLEN_BACKUPS_KEPT = tmp_path, 3
    old = [tmp_path / f"tienlen-daily-{days}.sqlite3" for days in (3, 2, 1)]
    for days, file in zip((3, 2, 1), old, strict=True):
        make_site(file, "old").execute("PRAGMA journal_mode=DELETE").connection.close()
        os.utime(file, (0, time.time() - days * 24 * 3600))
    (tmp_path / "mine.sqlite3").touch()
    sound = live.read_bytes()
    live.write_bytes(b"no database at all" * 100)
    daily_backups.make_if_due()
    assert (daily_backups.files(), "not a database" in noted["backup_failure"]) == (old, True)
    cache.clear()  # its time to try again
    live.write_bytes(sound)
    for _ in range(2):
        daily_backups.make_if_due()
    *kept, made = daily_backups.files()
    assert (kept, mark_of(made), (tmp_path / "mine.sqlite3").exists()) == (old[1:], "live", True)
    os.utime(old[1], (0, time.time() + 10 * 24 * 3600))  # the clock was once wrong
    daily_backups.make_if_due()
    assert daily_backups.files() == [old[2], made, old[1]]


def test_a_disk_that_is_not_mounted_is_reported_and_its_path_is_not_made(live, tmp_path, settings, noted):
    settings.TIENLEN_BACKUP_DIR = tmp_path / "disk" / "backups"
    daily_backups.make_if_due()
    assert ("Mount its disk" in noted["backup_failure"], (tmp_path / "disk").exists()) == (True, False)
    (tmp_path / "disk").mkdir()
    cache.clear()
    daily_backups.make_if_due()
    assert (noted["backup_failure"], mark_of(daily_backups.latest())) == ("", "live")


def test_the_systemd_unit_leaves_every_disk_open_to_backups():
    unit = (ROOT / "deploy" / "tienlen.service").read_text().split()
    assert {line for line in unit if line.startswith(("ProtectSystem", "ProtectHome"))} == {"ProtectSystem=full"}


def test_a_backup_is_private_whole_and_waits_for_no_writer(live, tmp_path):
    with closing(sqlite3.connect(live, isolation_level=None)) as writer:
        writer.execute("UPDATE ledger_transfer SET key = 'only in the log'")
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("UPDATE ledger_transfer SET key = 'not committed'")
        call_command("backup", target := tmp_path / "copy")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "data"]
    assert (target.stat().st_mode & 0o777, mark_of(target)) == (0o600, "only in the log")


def test_a_backup_replaces_nothing_unasked(live, backup, tmp_path):
    for arguments, why in [
        ([backup], "exists"),
        ([live, "--overwrite"], "own database"),
        ([tmp_path], "is a folder"),
        ([tmp_path / "missing" / "copy"], "No such file"),
    ]:
        with pytest.raises(CommandError, match=why):
            call_command("backup", *arguments)
    assert mark_of(backup) == "backed up"
    call_command("backup", backup, "--overwrite")
    assert mark_of(backup) == "live"


def test_a_failed_backup_leaves_the_last_one_and_no_litter(live, backup, tmp_path):
    live.write_bytes(b"ruined" * 1000)
    with pytest.raises(CommandError, match="No backup was written"):
        call_command("backup", backup, "--overwrite")
    assert (set(tmp_path.iterdir()), mark_of(backup)) == ({backup, live.parent}, "backed up")


def test_restoring_keeps_what_it_replaces(live, backup):
    call_command("restore", backup)
    (kept,) = set(live.parent.iterdir()) - {live}
    assert (mark_of(live), mark_of(kept), mark_of(backup)) == ("backed up", "live", "backed up")


def test_a_ruined_database_can_be_replaced(live, backup):
    live.write_bytes(b"ruined" * 1000)
    call_command("restore", backup)
    assert mark_of(live) == "backed up"


def later_release(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("INSERT INTO django_migrations VALUES ('ledger', '9999_future')")


def wrong_index(path):
    path.write_bytes(path.read_bytes().replace(b"backed up", b"bit flips", 1))


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda path: path.unlink(), "no file"),
        (lambda path: path.write_text("not a database at all" * 50), "not a database"),
        (lambda path: path.write_bytes(b""), "no Tien Len site"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "malformed"),
        (wrong_index, "damaged"),
        (later_release, "later release"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_changes(live, backup, spoil, why):
    spoil(backup)
    with pytest.raises(CommandError, match=why):
        call_command("restore", backup)
    assert (list(live.parent.iterdir()), mark_of(live)) == ([live], "live")


def test_nothing_is_restored_under_a_running_site(live, backup):
    with sole_use_of_data(), pytest.raises(CommandError, match="A site is running"):
        call_command("restore", backup)
    with closing(sqlite3.connect(live)) as idle_worker:
        idle_worker.execute("SELECT * FROM ledger_transfer").fetchall()
        with pytest.raises(CommandError, match="Another process"):
            call_command("restore", backup)
    assert mark_of(live) == "live"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_restores_belongs_to_the_sites_user_and_to_nobody_else(tmp_path):
    site = Site(tmp_path)
    site.data.mkdir(mode=0o755)
    os.chown(site.data, 4321, 4321)
    assert site.manage("restore", prepared_data() / DATABASE).returncode == 0
    assert {(file.stat().st_uid, file.stat().st_gid) for file in site.data.iterdir()} == {(4321, 4321)}


def test_a_database_in_an_open_folder_is_private_and_a_command_may_come_before_the_first_start(tmp_path):
    site = Site(tmp_path)
    site.data.mkdir(mode=0o755)
    assert site.manage("reset_mfa", "Lan").stderr == "CommandError: Nobody is named Lan.\n"
    assert {file.stat().st_mode & 0o777 for file in site.data.glob("tienlen.sqlite3*")} == {0o600}


def test_a_later_releases_database_is_not_served(tmp_path):
    site = Site(tmp_path)
    shutil.copytree(prepared_data(), site.data)
    with closing(sqlite3.connect(site.data / DATABASE, isolation_level=None)) as database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('tables', '9999_future', 0)")
    refused = site.manage("serve", "--port", "0")
    assert (refused.returncode, "from a later release" in refused.stderr) == (1, True)


def test_postgresql_is_backed_up_daily_and_an_older_releases_dump_is_restored_whole_or_not_at_all(tmp_path):
    with own_postgres() as postgres:
        site, old = Site(tmp_path, DATABASE_URL=postgres.url), tmp_path / "old.dump"
        login = ["--host", postgres.folder, "--username=tienlen", "--dbname=postgres"]

        def sql(text):
            return subprocess.run(["psql", *login, "-At"], input=text, capture_output=True, check=True).stdout

        sql(lzma.decompress((ROOT / "tests/upgrade/format_1/postgresql.xz").read_bytes()))
        assert site.manage("backup", old).returncode == 0
        users = sql(b"SELECT count(*) FROM accounts_user")
        with site:
            site.player("Newcomer")
            wait_for(lambda: list(site.data.glob("backups/tienlen-daily-*.dump")), 90)
            assert "Another process" in site.manage("restore", old, TIENLEN_DATA_DIR=str(tmp_path / "other")).stderr
        (cut := tmp_path / "cut.dump").write_bytes(old.read_bytes()[:-2_000])
        assert "was not restored" in site.manage("restore", cut).stderr
        assert b"Newcomer" in sql(b"SELECT username FROM accounts_user")

        subprocess.run(["pg_restore", "--clean", "--if-exists", *login, old], capture_output=True)
        assert "mixes two releases" in site.manage("ledger_audit").stderr
        restored = site.manage("restore", old)
        assert restored.returncode == 0, restored.stderr
        assert site.manage("ledger_audit").returncode == 0
        assert sql(b"SELECT count(*) FROM accounts_user") == users
        assert sql(b"SELECT count(restored_at) FROM plumbing_siteinfo") == b"1\n"
        assert site.manage("restore", old, "--keep-nothing").returncode == 0
        assert len(list(site.data.glob("tienlen-replaced-*.dump"))) == 1


def test_a_backup_taken_during_play_finishes_its_tables_elsewhere(tmp_path):
    backup = tmp_path / "backup.sqlite3"
    with Site(tmp_path / "old", TIENLEN_TURN_SECONDS="600") as old:
        players = [old.player() for _ in range(4)]
        table_id, sockets = old.table(players, stake=100)
        with ThreadPoolExecutor(1) as pool:
            taking = pool.submit(old.manage, "backup", backup)
            # Moves go on until the backup is made, but stop short of the session's end.
            while not taking.done() and (state := players[0].get(f"/api/tables/{table_id}/"))["deal"] < 3:
                if turn := state["turn"]:
                    mover = sockets[turn["seat"]]
                    mover.until(lambda seen, turn=turn: seen["turn"] and seen["turn"]["id"] == turn["id"])
                    mover.move()
                    mover.until(lambda seen, state=state: seen["version"] > state["version"])
        assert taking.result().returncode == 0, taking.result().stderr

    # Nobody comes back, so the clock plays out the deal and ends the session.
    new = Site(tmp_path / "new", TIENLEN_TURN_SECONDS="0.2")
    assert new.manage("restore", backup).returncode == 0
    with closing(sqlite3.connect(backup)) as saved:
        assert saved.execute("SELECT status FROM tables_table").fetchall() == [("playing",)]
    with new:
        watcher = new.stranger()
        wait_for(lambda: watcher.get(f"/api/tables/{table_id}/")["status"] == "settled", 120)
        net = watcher.get(f"/api/tables/{table_id}/")["seats"][0]["net"]
        assert watcher.sign_in(players[0].name).get("/api/me/")["balance"] == 10_000 + net
        assert new.manage("ledger_audit").returncode == 0
