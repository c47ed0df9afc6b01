"""One site's life: the worker's backup restored, a move to PostgreSQL in mid-deal, and a dump restored there."""

import subprocess

import pytest

from tests.faults import books
from tests.faults.outages import own_postgres
from tests.support.programs import wait_for
from tests.support.site import Site, is_my_turn

UPKEEP = """
from tienlen_site.celery import app
from tienlen_site.maintenance import daily_backups
from staff.models import AuditRun
daily_backups.files()[0].unlink()
AuditRun.objects.all().delete()
from django.core.cache import cache
cache.delete("site.upkeep")
app.send_task("site.upkeep")
"""
PASSING_GUEST = "from accounts.services import create_guest; print((guest := create_guest()).pk); guest.delete()"


@pytest.mark.timeout(480)
def test_a_table_in_mid_deal_outlasts_two_restores_and_a_move(tmp_path):
    def backups():
        return list((site.data / "backups").glob("tienlen-daily-*.sqlite3"))

    def position():
        state = player.get(f"/api/tables/{table_id}/")
        return state["deal"], state["turn"]["id"], state["you"]["hand"], player.get("/api/me/statement/")

    def make_a_move():
        turn = position()[1]
        player.socket(table_id).play_on(until=lambda state: is_my_turn(state) and state["turn"]["id"] > turn)

    def told():
        return player.socket("", at="me").receive("announcement")["restored_to"]

    with own_postgres() as postgres, Site(tmp_path, TIENLEN_TURN_SECONDS="600") as site:
        player = site.player("Đặng Hòa")
        table_id, [socket] = site.table(
            [player], stake=100, size=2, rules="southern", scoring="places", private=True, house={"instant_wins": False}
        )
        player.post(f"/api/tables/{table_id}/bots/")
        socket.until(is_my_turn)
        before, [first] = position(), wait_for(backups, 90)
        site.manage("shell", "-c", UPKEEP).check_returncode()
        [scheduled] = wait_for(lambda: [each for each in backups() if each != first], 90)
        assert told() is None
        make_a_move()
        site.stop()
        site.manage("restore", scheduled).check_returncode()
        site.start()
        assert (position(), bool(first_restore := told())) == (before, True)

        make_a_move()
        before = position()
        assert "A site is running" in site.manage("move_to_postgresql", postgres.url).stderr
        site.stop()
        gone = site.manage("shell", "--verbosity=0", "-c", PASSING_GUEST).stdout
        moved = site.manage("move_to_postgresql", postgres.url)
        assert moved.returncode == 0, moved.stderr
        assert "has players" in site.manage("move_to_postgresql", postgres.url).stderr
        site.env["DATABASE_URL"] = postgres.url
        assert int(site.manage("shell", "--verbosity=0", "-c", PASSING_GUEST).stdout) == int(gone) + 1
        site.start()
        assert position() == before

        reach = ["--host", postgres.folder, "--username", "tienlen", "--dbname", "postgres"]
        subprocess.run(
            [postgres.program("pg_dump"), *reach, "--format=custom", "--file", tmp_path / "dump"], check=True
        )
        site.player()
        site.stop()
        subprocess.run(
            [postgres.program("pg_restore"), *reach, "--clean", "--if-exists", tmp_path / "dump"], check=True
        )
        site.manage("restored").check_returncode()
        site.start()
        assert (position(), told() > first_restore) == (before, True)
        end = player.socket(table_id).play_on()
        assert site.stranger().sign_in("đặng hoà").get("/api/me/")["balance"] == 10_000 + end["seats"][0]["net"]
        books.check_audit(site)
