"""Profiles, the search and the export."""

import json
import unicodedata
from datetime import timedelta
from urllib.parse import quote

import pytest
from asgiref.sync import async_to_sync
from django.test import Client

from accounts import names
from accounts.services import create_guest, give_nickname
from tables import services
from tables.engine.session import new_terms
from tables.history import export
from tables.models import FinishedDeal, Rating
from tables.steps.seating import BOT_NAMES
from tests.support.world import new_player
from tests.tables.web.test_api import refusal, signed_in

pytestmark = [pytest.mark.usefixtures("world"), pytest.mark.both_databases]


def body_of(response):
    async def read():
        return b"".join([part async for part in response.streaming_content])

    return async_to_sync(read)()


def exported(user, **query):
    response = Client().get(f"/api/players/{user.username}/deals/", query)
    assert response["Content-Type"] == "application/x-ndjson"
    return [json.loads(line) for line in body_of(response).splitlines()]


def session(world, users, **options):
    table_id, _ = world.table(users, bots="easy", **options)
    return world.play(table_id)


def test_a_profile_keeps_people_apart_from_bots_and_shows_nothing_private(world, client):
    duc, lan = new_player("Đức Hòa", balance=76_543), new_player("Lan")
    rated, solo = session(world, [duc, lan]), session(world, [duc])
    private = session(world, [duc, lan], private=True)
    profile = client.get("/api/players/Đức Hòa/").json()
    for against, state in {"people": rated, "bots": solo}.items():
        figures = [1, int(state.winner == 0), state.deal_number, state.session.wins(0)]
        assert list(profile["totals"][against].values()) == figures
    assert (profile["name"], profile["program"], profile["ratings"][0]["points"]) == (
        "Đức Hòa",
        False,
        1500 + rated.rating_changes[0],
    )

    page = signed_in(lan).get("/players/Đức Hòa/").text
    assert [each.id in page for each in (rated, solo, private)] == [True, True, False]
    assert f"★{rated.rating_changes[0]:+}".replace("-", "−").replace("+0", "0") in page
    assert 'href="/players/Lan/"' in page
    for secret in ("76,543", "76543", duc.email):
        assert secret not in page + json.dumps(profile)
    gaps = [state.session.wins(1) - state.session.wins(0) for state in (rated, private)]
    ahead, level, behind = sum(gap > 0 for gap in gaps), gaps.count(0), sum(gap < 0 for gap in gaps)
    assert f"ahead: {ahead}, level: {level}, behind: {behind}" in page
    assert private.id in signed_in(duc).get("/me/").text


@pytest.mark.parametrize("typed", ["đức hoà", " ĐỨC  HÒA ", unicodedata.normalize("NFD", "Đức Hòa"), "Ðức Hòa"])
def test_a_name_matches_as_at_sign_in(client, typed):
    new_player("Đức Hòa")
    assert client.get(f"/api/players/{quote(typed)}/").json()["name"] == "Đức Hòa"
    assert client.get(f"/players/{quote(typed)}/").status_code == 200


def test_guests_the_suspended_and_addresses_have_no_profile(client):
    player, guest = new_player("Đức"), create_guest()
    suspended = new_player(is_active=False)
    for name in (guest.username, suspended.username, player.email, "duc", "\0", "x" * 5_000):
        for part in ("", "deals/"):
            assert refusal(client.get(f"/api/players/{quote(name)}/{part}")) == (404, "not_found")
    page = client.get("/players/duc/")
    assert (page.status_code, "Đức" in page.text) == (404, True)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("duc", ["Duc", "Đức", "Đức Anh", "Trần Đức"]),
        ("ĐỨC", ["Đức", "Duc", "Đức Anh", "Trần Đức"]),
        (" duc  TRAN ", ["Trần Đức"]),
        *((nothing, []) for nothing in ("", "%", "_", "example", "guest", "\0")),
    ],
)
def test_the_search_ignores_accents_and_never_looks_at_addresses(client, typed, found):
    for name in ("Trần Đức", "Đức Anh", "Đức", "Duc"):
        new_player(name)
    give_nickname(create_guest(), "Đức")
    assert [each["name"] for each in client.get("/api/players/", {"q": typed}).json()["items"]] == found


def test_only_an_accounts_name_is_taken_to_have_a_profile():
    guest = create_guest()
    unlinked = [guest.username, give_nickname(guest, "Lan").username, "Khách 1234", "Deleted 7", "?", *BOT_NAMES]
    assert not any(map(names.has_profile, unlinked))
    assert all(map(names.has_profile, ["Lan", "Bột Mai", "007"]))


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_the_export_has_public_deals_alone_newest_first_each_standing_alone(world, client, monkeypatch):
    monkeypatch.setattr(export, "IDS_AT_ONCE", 5)
    monkeypatch.setattr(export, "DEALS_AT_ONCE", 2)
    user = new_player()
    first = session(world, [user])
    session(world, [user], private=True)
    second = session(world, [user], rules="southern", terms=new_terms("places", 3))
    in_play, _ = world.table([user], bots="easy")
    world.play(in_play, until=lambda state: state.deal_number == 2)
    expected = []
    for table_id in (first.id, second.id, in_play):
        record = client.get(f"/api/tables/{table_id}/record/").json()
        deals = record.pop("deals")
        expected += [{"table": table_id, **record, **deal, "ended_at": None} for deal in deals]
    lines = exported(user)
    assert [line | {"ended_at": None} for line in lines] == expected[::-1]
    assert [exported(user, limit=limit) for limit in (1, 3, 999)] == [lines[:1], lines[:3], lines]

    third = FinishedDeal.objects.get(table=second.id, number=3).ended_at
    for since in (third.isoformat(), third.isoformat().replace("+", " "), third.replace(tzinfo=None).isoformat()):
        assert exported(user, since=since) == lines[:3]
    assert exported(user, until=third.isoformat(), since="") == lines[3:]
    assert exported(user, since=(third + timedelta(days=2)).date().isoformat()) == []


@pytest.mark.django_db(transaction=True)
def test_the_export_leaves_out_a_deal_that_a_bot_began(world):
    table_id = services.quick_play(create_guest(), stake=0, rules="standard", now=True).id
    world.next_event(table_id)
    services.quick_play(user := new_player(), stake=0, rules="standard", now=True)
    end = world.play(table_id)
    assert [line["number"] for line in exported(user)] == list(range(end.deal_number, 1, -1))


def test_the_export_refuses_bad_input_and_too_many_requests(client):
    path = f"/api/players/{new_player().username}/deals/"
    for query in ({"limit": 0}, {"limit": "x"}, {"since": "yesterday"}, {"since": "0001-01-01T00:00+07:00"}):
        assert refusal(client.get(path, query)) == (400, "bad_request")
    assert [client.get(path).status_code for _ in range(11)] == [200] * 10 + [429]


def test_the_lobby_shows_ratings_and_leads_to_the_strongest_table(world, client):
    assert client.get("/watch/").url == "/"
    strong, middling, secretive = users = [new_player() for _ in range(3)]
    for user, points in zip(users, (1_800, 1_600, 2_400), strict=True):
        Rating.objects.create(user=user, rules="standard", mu=25, sigma=3, points=points, sessions=20)
    world.table(4)
    best, _ = world.table([strong, new_player()], bots="easy")
    world.table([middling, create_guest()], bots="easy")
    world.table([secretive], bots="easy", private=True)
    assert client.get("/watch/").url == f"/tables/{best}/"
    lobby = client.get("/").text
    assert f'href="/players/{strong.username}/"' in lobby
    assert [f"★{points}" in lobby for points in (1_800, 1_600, 2_400)] == [True, False, False]
