"""Hosts as they come: a date that jumps, both kinds of address, a proxy too few, a first staff account."""

import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.support.programs import wait_for
from tests.support.site import PASSWORD, Site


def test_old_and_new_tables_go_on_when_the_date_is_set_back_an_hour(tmp_path):
    moving = {"PYTHONPATH": str(Path(__file__).parent / "moving_date"), "SET_BACK": str(tmp_path / "set back")}

    def begin():
        client = site.guest()
        table_id, [seat] = site.table([client], private=True)
        client.post(f"/api/tables/{table_id}/bots/", level="easy")
        return seat

    with Site(tmp_path, TIENLEN_TURN_SECONDS="3", **moving) as site:
        old = begin()
        old.until(lambda state: state["turn"] and state["turn"]["seat"] == state["you"]["seat"])
        (tmp_path / "set back").touch()
        wait_for(lambda: "The date was set back" in site.log)
        for seat in (begin(), old):
            assert seat.until(lambda state: state["status"] == "settled")["ending"]
            seat.close()
        site.wait_until_healthy()


@pytest.fixture(scope="module")
def behind_two(tmp_path_factory):
    """It is told of two proxies, and its staff account is made before its first start."""
    settings = {"TIENLEN_PROXY_COUNT": "2", "TIENLEN_RATE_LIMITS": "true", "TIENLEN_CONFIRM_EMAIL": "true"}
    site = Site(tmp_path_factory.mktemp("host"), EMAIL_URL="console://", **settings)
    assert make_staff(site, "Admin", "Chu@Example.org").returncode == 0
    with site:
        yield site


def make_staff(site, name, email):
    arguments = ("createsuperuser", "--noinput", "--username", name, "--email", email)
    return site.manage(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD)


def test_the_first_staff_account_signs_in_without_confirming(behind_two):
    assert behind_two.stranger().sign_in("Admin").http.get("/admin/").status_code == 200


def test_mail_goes_to_the_log_only_where_that_is_asked_for(behind_two, site):
    for each in (site, behind_two):
        each.stranger().sign_up()
    wait_for(lambda: "/accounts/confirm-email/" in behind_two.log)
    assert site.manage("shell", "-v0", "-c", "print(OutgoingMail.objects.count())").stdout == "0\n"
    assert "@example.org" not in site.log


def test_confirmation_cannot_be_required_with_no_way_to_confirm(behind_two):
    refused = behind_two.manage("check", EMAIL_URL="")
    assert (refused.returncode, "TIENLEN_CONFIRM_EMAIL needs an EMAIL_URL" in refused.stderr) == (1, True)


@pytest.mark.parametrize("forwarded", ["203.0.113.7", "unknown", ""])
def test_with_a_proxy_too_few_people_still_play(behind_two, forwarded):
    client = behind_two.stranger()
    client.http.headers["X-Forwarded-For"] = forwarded
    client.post("/api/guest/")
    table_id = client.post("/api/tables/", private=True)["id"]
    headers = {"X-Forwarded-For": forwarded, "Cookie": f"sessionid={client.http.cookies['sessionid']}"}
    with closing(client.socket(table_id, additional_headers=headers)) as seat:
        assert seat.receive("state")["you"]
    client.post(f"/api/tables/{table_id}/leave/")
    client.sign_in("Admin")
    assert "TIENLEN_PROXY_COUNT is 2, but a request came through 1" in behind_two.log or not forwarded


def test_every_ipv6_address_includes_ipv4(tmp_path):
    if not socket.has_dualstack_ipv6():
        pytest.skip("This machine has no IPv6.")
    with Site(tmp_path, flags=("--host", "::")) as site:
        answers = [httpx.get(f"http://{host}:{site.port}/healthz", trust_env=False) for host in ("127.0.0.1", "[::1]")]
        assert [answer.status_code for answer in answers] == [200, 200]


def test_only_the_clock_checkpoints_and_never_beside_a_writer(behind_two):
    asked = (
        "from django.db import connection; print(*connection.cursor().execute('PRAGMA wal_autocheckpoint').fetchone())"
    )
    assert behind_two.manage("shell", "-v0", "-c", asked).stdout.strip() == "0"

    path = behind_two.data / "tienlen.sqlite3"
    with closing(sqlite3.connect(path, timeout=20, isolation_level=None)) as writer:
        writer.execute("PRAGMA wal_autocheckpoint = 0")
        writer.executescript("CREATE TABLE mark (text); INSERT INTO mark VALUES ('dấu vết'); BEGIN IMMEDIATE")
        before = path.read_bytes()
        time.sleep(3)  # longer than between two checkpoints
        assert path.read_bytes() == before
        writer.execute("COMMIT")
        wait_for(lambda: "dấu vết".encode() in path.read_bytes())
