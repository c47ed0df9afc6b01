"""What once failed without a word, or for everyone because of one."""

import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import pytest

from tests.gatherings.test_sockets import SHORT, own_table
from tests.support.programs import wait_for
from tests.support.site import DATABASE, PASSWORD, Site

from .slow_readers import narrow_connection, narrow_socket


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = {"TIENLEN_RATE_LIMITS": "true", "TIENLEN_TURN_SECONDS": "600", "LANG": "xx_XX.UTF-8", "LC_ALL": ""}
    with Site(tmp_path_factory.mktemp("quiet"), **settings) as running:
        yield running


@pytest.fixture(scope="module", autouse=True)
def dripping(site):
    """It takes a minute, so it runs beside the other tests. Gives whether the site hung up."""

    def drip():
        with narrow_connection(site) as connection, suppress(OSError):
            connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nX-Slow: ")
            for _ in range(100):
                time.sleep(1)
                connection.sendall(b"a")
            return False
        return True

    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(drip)


def sql(site, statement):
    with closing(sqlite3.connect(site.data / DATABASE, timeout=30, isolation_level=None)) as database:
        database.execute(statement)


def many(count):
    return f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"


def test_a_family_of_64_at_one_address_plays_a_round_beside_a_member_who_reads_nothing(site):
    host, *others = family = [site.guest() for _ in range(64)]
    id = host.post("/api/gatherings/", name="Tết", **SHORT)["id"]
    path = f"/api/gatherings/{id}/"
    with ExitStack() as stack:
        others[0].post(f"{path}join/")
        stack.enter_context(narrow_socket(site, f"gatherings/{id}", others[0].cookies()))
        slow = site.stranger().socket(id, at="gatherings", sock=narrow_connection(site), max_queue=1)
        for each in others:
            each.post(f"{path}join/")
        sockets = [stack.enter_context(closing(each.socket(id, at="gatherings"))) for each in family]
        latest = host.post(f"{path}lock/", locked=True)["version"]
        assert host.post(f"{path}lock/", locked=True)["version"] == latest, "a request that changed nothing"
        versions = []
        slow.until(lambda state: versions.append(state["version"]) or state["locked"])
        slow.close()
        assert len(versions) < 60, "it was sent every state"

        before = [each.until(lambda state: state["locked"]) and each.bytes_read for each in sockets]
        host.post(f"{path}round/")
        tables = [own_table(each.until(lambda state: state["round"] == 1)) for each in sockets]
        for client, table_id in zip(family, tables, strict=True):
            client.post(f"/api/tables/{table_id}/leave/")
        for client, socket, read in zip(family, sockets, before, strict=True):
            heard = socket.until(lambda state: state["status"] == "open")
            assert socket.bytes_read - read < 100_000
            assert heard | {"version": 0} == client.get(path) | {"version": 0}


def test_a_gathering_that_hundreds_have_passed_through_opens_and_stays_small(site):
    id = (host := site.player()).post("/api/gatherings/", name="Club", **SHORT)["id"]
    columns = "joined_at, present_until, resting, removed, unknown_to_host, wins, last_sat_out, sat_out, total"
    sql(
        site,
        f"INSERT INTO gatherings_member (gathering_id, kept_name, score, sessions, left, last_entered, {columns})"
        f" {many(500)} SELECT '{id}', 'Passer-by ' || n, n, 1, 1, 1 {', 0' * 9} FROM numbers",
    )
    with closing(host.socket(id, at="gatherings")) as socket:
        assert (socket.receive("state")["more_members"], socket.bytes_read < 5_000) == (484, True)
    assert host.send("GET", f"/gatherings/{id}/standings.csv").text.count("Passer-by") == 500

    sql(site, f"UPDATE gatherings_gathering SET name = hex(zeroblob(40000)), version = 9 WHERE id = '{id}'")
    with closing(host.socket(id, at="gatherings")) as socket:
        assert len(socket.receive("state")["name"]) == 80_000  # longer than a short frame holds


def test_slow_readers_of_exports_keep_nobody_waiting(site):
    staff = site.player()
    sql(site, f"UPDATE accounts_user SET is_staff = 1, is_superuser = 1 WHERE username = '{staff.name}'")
    sql(
        site,
        "INSERT INTO ledger_transfer (key, kind, at, source_id, target_id, amount, source_balance, target_balance,"
        f" \"table\", reason) {many(20_000)} SELECT n, kind, at, source_id, target_id, 1, 0, 0, '', hex(randomblob(99))"
        " FROM numbers, (SELECT * FROM ledger_transfer LIMIT 1)",
    )
    request = f"GET /admin/ledger/transfer/export/ HTTP/1.1\r\nHost: localhost\r\nCookie: {staff.cookies()}\r\n\r\n"
    with ExitStack() as stack:
        for _ in range(8):
            (reader := stack.enter_context(narrow_connection(site))).sendall(request.encode())
            assert reader.recv(12) == b"HTTP/1.1 200"
        assert httpx.get(f"{site.url}/api/players/{staff.name}/deals/").headers["Retry-After"]
        elsewhere = httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2"), timeout=20)
        assert stack.enter_context(elsewhere).get(f"{site.url}/api/players/{staff.name}/deals/").status_code == 200


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="only Linux lets one process limit another")
def test_running_out_of_files_is_logged(site):
    [web] = site.children("daphne")
    allowed = web.rlimit(psutil.RLIMIT_NOFILE)
    web.rlimit(psutil.RLIMIT_NOFILE, (1, allowed[1]))
    try:
        with narrow_connection(site):
            wait_for(lambda: "run out of open files" in site.log)
    finally:
        web.rlimit(psutil.RLIMIT_NOFILE, allowed)


def test_a_hung_expert_is_reported_and_replaced_and_nobody_else_plays_for_it(site):
    client = site.player()
    table_id, [socket] = site.table([client], stake=100)
    client.post(f"/api/tables/{table_id}/bots/")
    [expert] = site.children("expert")
    expert.suspend()
    client.post(f"/api/tables/{table_id}/leave/")
    wait_for(lambda: "expert" in httpx.get(f"{site.url}/healthz").json()["down"])
    socket.until(lambda state: state["status"] == "settled")
    socket.close()
    assert ("The expert has hung" in site.log, expert.is_running()) == (True, False)
    assert "stand_in" not in json.dumps(client.get(f"/api/tables/{table_id}/record/"))


def test_a_request_that_drips_is_cut_off(dripping):
    assert dripping.result()


def test_a_tunnel_that_is_an_allowed_host_works_and_an_unknown_one_is_told_the_setting(tmp_path):
    with Site(tmp_path, TIENLEN_ALLOWED_HOSTS="https://Family.example/") as site:
        name = site.player().name

        def sign_in(origin, host):
            headers = {"Origin": origin, "Host": host, "Cookie": f"csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
            return httpx.post(
                f"{site.url}/accounts/login/", data={"login": name, "password": PASSWORD}, headers=headers
            )

        assert [sign_in("https://family.example", host).status_code for host in ("family.example", "localhost")] == [
            302,
            302,
        ]
        assert "TIENLEN_URL" in sign_in("https://another.example", "localhost").text
