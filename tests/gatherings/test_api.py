"""Routes, pages and files."""

import csv
import io
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Case, User
from accounts.services import create_guest
from gatherings import chat
from gatherings.models import Gathering
from plumbing.refusal import Refusal
from tests.support.evening import Evening
from tests.support.world import new_player
from tests.tables.web.test_api import post, refusal, signed_in

pytestmark = pytest.mark.usefixtures("world")
MARKUP = "<img src=x> & co"


def make(client, **body):
    return post(client, "gatherings/", {"name": "Tết"} | body)


def in_hours(hours):
    return (timezone.now() + timedelta(hours=hours)).isoformat()


def test_a_guest_makes_one_and_others_join_play_and_leave(client):
    host, friend = signed_in(), signed_in()
    made = make(
        host, name="  Tết \u200b nhà   Nội ", rules=" Southern", scoring="PLACES", seating="Rotate", rounds=3.0
    ).json()
    [member] = made["members"]
    assert [made[field] for field in ("name", "status", "round", "host", "you")] == [
        "Tết nhà Nội",
        "open",
        0,
        *[member["id"]] * 2,
    ]
    assert (made["terms"]["scoring"], made["seating"], made["rounds"], made["bots"]) == ("places", "rotate", 3, None)
    assert [member[field] for field in ("score", "sessions", "resting", "table")] == [0, 0, False, None]
    at = f"gatherings/{made['id'].upper()}/"
    assert [len(post(friend, at + "join/").json()["members"]) for _ in range(2)] == [2, 2]
    started = post(host, at + "round/").json()
    assert (started["status"], started["round"]) == ("playing", 1)
    assert {each["table"] for each in started["members"]} == {friend.get("/api/me/").json()["table"]}
    assert refusal(post(host, at + "round/")) == (409, "not_eligible")
    assert client.get(f"/api/{at}").json()["you"] is None
    assert post(host, at + "leave/").json()["host"] == started["members"][1]["id"]
    assert post(friend, at + "end/").json()["status"] == "ended"
    assert refusal(post(signed_in(), at + "join/")) == (409, "not_eligible")


@pytest.mark.parametrize(
    "body",
    [
        *({"name": name} for name in ("", " \u200b ", "x" * 61, None, 5)),
        *({"rounds": rounds} for rounds in (0, 51, 1.5, True)),
        *(
            {"starts_at": time}
            for time in ("soon", "2020-01-01T00:00Z", "9999-12-31T23:59:59-12:00", "2030-01-01T10:00")
        ),
        *({"seating": "swiss"}, {"bots": "clever"}, {"scoring": "places"}, {"size": 5}, {"length": 6}),
        *({"turn_seconds": 4}, {"house": {"penalties": False}}, {"public": "yes"}),
    ],
    ids=str,
)
def test_bad_input_is_refused_and_makes_nothing(body):
    assert refusal(make(signed_in(), **body)) == (400, "bad_request")
    assert not Gathering.objects.exists()


@pytest.mark.parametrize("route", ["round", "end", "remove", "terms", "lock", "host"])
def test_only_the_host_may(world, client, route):
    evening = Evening(world, 3)
    path, body = f"gatherings/{evening.id}/{route}/", {"member": evening.member(evening.users[2]).pk}
    before = evening.state
    assert refusal(post(client, path, body)) == (401, "login_required")
    for user in (evening.users[1], create_guest()):
        assert refusal(post(signed_in(user), path, body)) == (409, "not_eligible")
    assert evening.state == before
    assert post(signed_in(evening.host), path, body).status_code == 200
    assert evening.state.version == before.version + 1


def test_a_host_cannot_reach_into_another_gathering_or_remove_themselves(world):
    own, other = Evening(world, 1), Evening(world, 1)
    host, at = signed_in(own.host), f"gatherings/{own.id}/"
    for route in ("remove/", "host/"):
        assert refusal(post(host, at + route, {"member": other.state.host})) == (404, "not_found")
    assert refusal(post(host, at + "remove/", {"member": own.state.host})) == (409, "not_eligible")
    assert refusal(host.get("/api/gatherings/abcdefghjk/")) == (404, "not_found")
    assert host.get("/gatherings/abcdefghjk/").status_code == 404


def test_a_locked_door_keeps_out_newcomers_until_it_is_opened(world):
    evening, newcomer = Evening(world, 1), signed_in()
    host, at = signed_in(evening.host), f"gatherings/{evening.id}/"
    assert post(host, at + "lock/").json()["locked"]
    assert post(newcomer, at + "join/").json()["why"] == "door_locked"
    post(host, at + "lock/", {"locked": False})
    assert post(newcomer, at + "join/").status_code == 200


def test_only_registered_players_make_public_ones_and_only_so_many():
    assert refusal(make(signed_in(), public=True)) == (403, "account_required")
    player = signed_in(new_player())
    assert [make(player, public=True).status_code for _ in range(4)] == [200, 200, 200, 409]
    assert [make(player).status_code for _ in range(7)] == [200] * 6 + [429]


def test_the_lobby_lists_tournaments_alone_with_names_as_text(client):
    player = signed_in(new_player())
    listed = make(player, name=MARKUP, public=True, rounds=3, starts_at=in_hours(2)).json()["id"]
    private = make(player, rounds=3, starts_at=in_hours(1)).json()["id"]
    untimed = make(player, public=True).json()["id"]
    lobby, index = client.get("/").text, client.get("/gatherings/").text
    assert [each in lobby for each in (listed, private, untimed)] == [True, False, False]
    assert [each in index for each in (listed, private, untimed)] == [True, False, True]
    for page in (lobby, index, *(client.get(f"/gatherings/{listed}/{part}").text for part in ("", "rounds/"))):
        assert MARKUP not in page
        assert "&lt;img src=x&gt; &amp; co" in page
    post(player, f"gatherings/{listed}/end/")
    assert listed not in client.get("/").text


def test_a_tournament_shows_on_its_players_profiles_and_a_private_evening_does_not(world):
    users = [new_player(), new_player()]
    tournament = Evening(world, users, public=True, starts_in=0, rounds=1)
    tournament.wait(10_000)
    tournament.play_out()
    private = Evening(world, users)
    private.start()
    private.play_out()
    profile = signed_in(User.objects.get(pk=tournament.state.members[1].user)).get("/me/").text
    assert (tournament.id in profile, private.id in profile, "Place 2 of 2" in profile) == (True, False, True)


def test_the_standings_download_with_names_as_text_and_scores_as_numbers(world, client):
    evening = Evening(world, [new_player("-Đức"), new_player("007"), new_player("Bé Ba")])
    evening.start()
    evening.play_out()
    reply = client.get(f"/gatherings/{evening.id}/standings.csv")
    head, *rows = csv.reader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert head == ["Place", "Name", "Score", "Deals won", "Sessions"]
    assert {row[1] for row in rows} == {"'-Đức", "'007", "Bé Ba"}
    assert [int(row[2]) for row in rows] == [member.score for member in evening.state.members]


def test_every_round_stays_within_reach(world, client):
    evening, tables = Evening(world, 2), []
    for _ in range(11):
        tables += evening.start()
        evening.play_out()
    assert [table.id for table in evening.state.tables] == tables[:-4:-1]
    newest, oldest = (client.get(f"/gatherings/{evening.id}/rounds/?page={page}").text for page in (1, 2))
    assert [(each in newest, each in oldest) for each in tables] == [(False, True)] + [(True, False)] * 10


def test_chat_is_for_members_is_limited_and_can_be_reported(world):
    evening, elsewhere = Evening(world, 2), Evening(world, 1)
    with pytest.raises(Refusal, match="not_seated"):
        chat.say(evening.id, elsewhere.host.pk, "hello")
    lines = [chat.say(evening.id, evening.host.pk, f"line {number}") for number in range(5)]
    with pytest.raises(Refusal, match="rate_limited"):
        chat.say(evening.id, evening.host.pk, "one more")
    assert (chat.history(evening.id)["lines"], chat.history(elsewhere.id)["lines"]) == (lines, [])
    line = {"line": lines[0]["id"]}
    assert refusal(post(signed_in(elsewhere.host), f"gatherings/{evening.id}/report/", line)) == (403, "not_seated")
    assert refusal(post(signed_in(elsewhere.host), f"gatherings/{elsewhere.id}/report/", line)) == (404, "not_found")
    post(signed_in(evening.users[1]), f"gatherings/{evening.id}/report/", line)
    assert [line["text"] for line in Case.objects.get().lines if line["reported"]] == ["line 0"]
    staff = signed_in(new_player(is_staff=True, is_superuser=True))
    assert evening.id in staff.get(f"/admin/accounts/case/{Case.objects.get().pk}/change/").text


def test_a_link_to_watch_a_table_does_not_give_a_private_gathering_away(world, client):
    evening = Evening(world, 2)
    [table_id] = evening.start()
    assert [evening.id in each.get(f"/tables/{table_id}/").text for each in (client, signed_in(evening.host))] == [
        False,
        True,
    ]


def test_a_tournament_that_its_host_has_left_is_not_listed_and_no_guest_renames_it(client):
    player, guest = signed_in(new_player()), signed_in()
    made = make(player, public=True, rounds=3, starts_at=in_hours(2)).json()["id"]
    post(player, f"gatherings/{made}/leave/")
    assert made not in client.get("/").text
    post(guest, f"gatherings/{made}/join/")
    assert refusal(post(guest, f"gatherings/{made}/terms/", {"name": "Mine"})) == (403, "account_required")


def test_a_member_may_start_a_round_only_while_the_host_is_not_present(world):
    evening = Evening(world, 3)
    member, path = signed_in(evening.users[1]), f"gatherings/{evening.id}/stand-in/"
    assert refusal(post(member, path)) == (409, "not_eligible")
    world.now += 61_000
    evening.stay(*evening.users[1:])
    assert refusal(post(signed_in(), path)) == (409, "not_eligible")
    assert refusal(post(member, f"gatherings/{evening.id}/round/")) == (409, "not_eligible")
    started = post(member, path).json()
    assert (started["round"], started["host"]) == (1, evening.member(evening.host).pk)


def test_a_starting_time_can_be_corrected_until_the_first_round(world):
    evening = Evening(world, 2, starts_in=30 * 24 * 3_600_000)
    host, path = signed_in(evening.host), f"gatherings/{evening.id}/terms/"
    assert post(host, path, {}).json()["next_round_in_ms"] > 10**9
    assert post(host, path, {"starts_at": in_hours(-0.01), "length": 1}).json()["next_round_in_ms"] == 0
    evening.wait(10_000)
    evening.play_out()
    assert post(host, path, {"starts_at": in_hours(1)}).json()["why"] == "has_started"


def test_someone_at_another_table_is_shown_so_and_someone_at_its_own_is_not(world):
    evening = Evening(world, 3)
    world.table(evening.users[2:], private=True)
    evening.start()
    assert [member.elsewhere for member in evening.state.members] == [False, False, True]
