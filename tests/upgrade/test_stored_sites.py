"""A whole site that a release stored opens in this one. It is seen only from outside, as storage may change."""

import json
import lzma
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest

from tables.engine import deal as deals
from tables.engine.cards import parse
from tables.engine.rules import RULE_SETS
from tests.faults import books
from tests.faults.outages import own_postgres
from tests.support.programs import wait_for
from tests.support.site import Program, Site

STORED = Path(__file__).parent
FORMATS = ("format_1", "format_2")
PASSING = {"version", "ms_left", "present"}  # a restart gives each turn a fresh clock


def unpacked(name):
    return lzma.decompress((STORED / name).read_bytes())


def as_if_stored_today(database):
    """Or the site would rightly forget its sign-ins, guests and chat as too old."""
    today, in_a_week = (f"{datetime.now(UTC) + timedelta(days):%Y-%m-%d %H:%M:%S}" for days in (0, 7))
    database.execute(f"UPDATE django_session SET expire_date = '{in_a_week}'")
    database.execute(f"UPDATE accounts_user SET last_seen = '{today}'")
    database.execute(f"UPDATE tables_chatline SET at = '{today}'")
    database.execute("UPDATE tables_heartbeat SET at = 0")
    database.commit()


@pytest.fixture(params=[f"{format}/{database}" for format in FORMATS for database in ("sqlite", "postgresql")])
def old(request, tmp_path):
    """The running site, and what the old release answered."""
    told = json.loads(unpacked(f"{request.param}-answers.json.xz"))
    site = Site(tmp_path, TIENLEN_SECRET_KEY=told["secret_key"], TIENLEN_TURN_SECONDS="3600")
    with ExitStack() as stack:
        if request.param.endswith("postgresql"):
            server = stack.enter_context(own_postgres())
            site.env["DATABASE_URL"] = server.url
            with psycopg.connect(host=str(server.folder), user="tienlen", dbname="postgres") as database:
                database.execute(
                    re.sub(r"(?m)^\\.*", "", unpacked(f"{request.param}.xz").decode())
                )  # psql's own commands
                database.execute("SET search_path = public")
                as_if_stored_today(database)
        else:
            site.data.mkdir()
            (site.data / "tienlen.sqlite3").write_bytes(unpacked(f"{request.param}.xz"))
            with closing(sqlite3.connect(site.data / "tienlen.sqlite3")) as database:
                as_if_stored_today(database)
        yield stack.enter_context(site), told


def holds(now, then):
    """Whether an answer says all that it once did. It may say more."""
    if isinstance(then, dict):
        return all(key in PASSING or holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


def replay(client, table_id):
    rules, deal = RULE_SETS[client.get(f"/api/tables/{table_id}/")["rules"]], None
    records = client.get(f"/api/tables/{table_id}/record/")["deals"]
    for record in records:
        deal = deals.begin(rules, tuple(map(parse, record["hands"])), deal)
        for move in record["moves"]:
            deal = deals.make(rules, deal, deals.Move(move["seat"], parse(move["cards"])))
        assert deal.winner == record["winner"]
        assert client.http.get(f"/tables/{table_id}/deals/{record['number']}/").status_code == 200
    return records


def client_of(site, person):
    client = site.stranger()
    client.http.cookies.set("sessionid", person["session"], domain="127.0.0.1")
    return client


def check_that_its_guests_last(site, told):
    first_visit = client_of(site, next(iter(told["family"].values()))).http.get("/rules/")
    assert f"Max-Age={400 * 24 * 3600}" in first_visit.headers["Set-Cookie"]


def finish_the_gathering(site, told):
    """It is in its second round."""
    then, family = told["gathering"], told["family"]
    path, clients = f"/api/gatherings/{then['id']}/", {name: client_of(site, each) for name, each in family.items()}
    assert holds(site.stranger().get(path), then)
    for name, client in clients.items():
        table = family[name]["table"]
        assert holds(client.get(f"/api/tables/{table['id']}/"), table), name
    aunt = clients["Cô Ba"]
    assert aunt.socket(then["id"], at="gatherings").receive("chat_history")["lines"][0]["text"] == "Chúc mừng năm mới"
    sockets = {name: client.socket(family[name]["table"]["id"]) for name, client in clients.items()}
    with ThreadPoolExecutor(len(sockets)) as threads:
        ends = dict(zip(sockets, threads.map(lambda socket: socket.play_on(), sockets.values()), strict=True))
    points = {name: end["seats"][end["you"]["seat"]]["points"] for name, end in ends.items()}
    now = aunt.get(path)
    assert (now["status"], now["locked"], now["host"]) == ("open", True, then["host"])
    assert {each["name"]: each["score"] for each in now["members"]} == {
        each["name"]: each["score"] + points[each["name"]] for each in then["members"]
    }
    assert (now["evening"], [each["total"] for each in now["members"]]) == (1, [e["score"] for e in now["members"]])
    tonight, all_time = (aunt.http.get(f"{path[4:]}standings.csv{query}").text for query in ("", "?evening=all"))
    assert sorted(tonight.splitlines()) == sorted(all_time.splitlines())


def check_what_else_format_2_added(site, told):
    family, lone = told["family"], told["lone"]
    assert Program(site.url, {"name": "Máy Nhà", "token": told["token"]}).get("/api/me/")["program"]
    socket = client_of(site, lone).socket(lone["table"]["id"])
    assert socket.receive("state")["you"]["hand"] == lone["table"]["you"]["hand"]
    socket.send(type="resume")
    socket.until(lambda state: not state["paused"])
    assert socket.play_on()["ending"] == "won"
    for name, verified in (("Cô Ba", True), ("Chú Tư", False)):
        data = site.stranger().sign_in(family[name]["email"]).get("/me/data/")
        assert (data["emails"][0]["verified"], len(data["following"])) == (verified, verified)
    sessions = site.manage("shell", "-c", "print([row.get_decoded() for row in Session.objects.all()])").stdout
    assert ("_auth_user_id" in sessions, "@example.org" in sessions) == (True, False)
    record = f"/api/tables/{told['tables']['settled']}/record/"
    site.stop()
    site.env["TIENLEN_TURN_SECONDS"] = "20"
    assert site.start().stranger().get(record)["terms"]["turn_seconds"] == 3600


def test_the_site_opens_whole_and_its_tables_are_played_to_the_end(old):
    site, told = old
    tables, people = told["tables"], told["people"]
    clients = {name: client_of(site, person) for name, person in people.items()}
    seated = {name: person["me"]["table"] for name, person in people.items() if person["me"]["table"]}
    sockets = {name: clients[name].socket(table_id) for name, table_id in seated.items()}
    first, manager = clients["Người chơi 1"], clients["Admin"]
    wait_for(lambda: first.get(f"/api/tables/{tables['owed']}/")["status"] == "settled")
    paid_since = [seat["name"] for seat in first.get(f"/api/tables/{tables['owed']}/")["seats"]]

    for name, person in people.items():
        client, answers = clients[name], dict(person["answers"])
        statement = answers.pop("/api/me/statement/")["items"]
        assert holds(client.get("/api/me/statement/")["items"][name in paid_since :], statement), name
        for path, then in answers.items():
            assert holds(client.get(path), then), path
        if name not in paid_since:
            assert holds(client.get("/api/me/"), person["me"]), name
            ratings = (
                sorted(each, key=lambda rating: rating["rules"])
                for each in (client.get("/me/data/")["ratings"], person["ratings"])
            )
            assert holds(*ratings), name

    assert {rating["rules"]: rating["opponents"] for rating in first.get("/me/data/")["ratings"]} == {
        "standard": 3,
        "southern": 2,
    }
    assert "Người chơi 1" in [each["name"] for each in first.get("/api/players/?q=nguoi choi")["items"]]
    totals = first.get("/api/players/Người chơi 1/")["totals"]
    assert totals["people"]["sessions"] > 1
    exported = first.http.get("/api/players/Người chơi 1/deals/").text.splitlines()
    assert len(exported) >= sum(each["deals_played"] for each in totals.values())
    lines = sockets["Người chơi 1"].receive("chat_history")["lines"]
    assert [(line["seat"], line["text"]) for line in lines] == [(0, "Chào cả nhà!"), (1, "<b>heo</b>")]
    assert "&lt;b&gt;heo" in manager.http.get("/admin/accounts/case/").text
    flows = manager.http.get("/admin/tienlen_site/pairflow/").text
    assert all(name in flows for name in ("Người chơi 1", "Người chơi 2", "Người chơi 3", "Người chơi 4"))
    assert "Lì xì" in manager.http.get("/admin/tienlen_site/staffaction/").text
    assert site.stranger().sign_in("người chơi 1").get("/api/me/")["name"] == "Người chơi 1"
    composed = {"login": "Người chơi 2", "password": "mật-khẩu-của-tôi"}
    assert site.stranger().send("POST", "/accounts/login/", data=composed).status_code == 302
    assert "too much like" in site.stranger().send("POST", "/accounts/signup/", data={"username": "A1an Ly"}).text

    clients["AIan Ly"].post(f"/api/tables/{tables['waiting']}/bots/")
    with ThreadPoolExecutor(len(sockets)) as threads:
        ends = dict(zip(sockets, threads.map(lambda socket: socket.play_on(), sockets.values()), strict=True))
    records = {table_id: replay(first, table_id) for table_id in tables.values()}
    for name, end in ends.items():
        assert end["ending"] == "won"
        if name not in paid_since:
            then, net = people[name]["me"], books.net(records[end["id"]], end["you"]["seat"], end["stake"])
            assert clients[name].get("/api/me/")["balance"] == then["balance"] + then["held"] + net, name
    if "gathering" in told:
        check_that_its_guests_last(site, told)
        finish_the_gathering(site, told)
        check_what_else_format_2_added(site, told)
    books.check_audit(site)


@pytest.mark.parametrize("format", FORMATS)
def test_a_backup_is_restored_over_a_site_of_this_release(tmp_path, format):
    told = json.loads(unpacked(f"{format}/sqlite-answers.json.xz"))
    (tmp_path / "backup.sqlite3").write_bytes(unpacked(f"{format}/sqlite.xz"))
    site = Site(tmp_path, TIENLEN_TURN_SECONDS="3600")
    for command in (["migrate"], ["restore", "backup.sqlite3"]):
        assert site.manage(*command).returncode == 0
    with site:
        assert holds(site.stranger().sign_in("Người chơi 1").get("/api/me/"), told["people"]["Người chơi 1"]["me"])
        books.check_audit(site)
