"""Following, blocking and inviting."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.social import relations
from gatherings import services as gatherings
from players import invitations
from tables import chat, services
from tests.support.evening import Evening
from tests.support.world import new_player
from tests.tables.web.test_api import post, refusal, signed_in

pytestmark = [pytest.mark.usefixtures("world"), pytest.mark.both_databases]


def calls_to(user):
    return invitations.open_to([user.pk])[user.pk]


def test_the_lobby_shows_who_is_online_or_at_a_public_table_unless_they_hide_or_block(world):
    viewer = new_player()
    client = signed_in(viewer)
    online, playing, private, gone, hiding, blocking = people = [new_player(f"Friend {each}") for each in "abcdef"]
    for each in people * 2:
        assert post(client, f"players/{each.username}/follow/").json() == {"following": True, "blocked": False}
    public_table, _ = world.table([playing], bots="easy")
    private_table, _ = world.table([private], private=True)
    world.table([hiding, blocking], bots="easy")
    User.objects.filter(pk=gone.pk).update(last_seen=timezone.now() - timedelta(minutes=3))
    post(signed_in(hiding), "me/presence/", {"hidden": True})
    post(signed_in(blocking), f"players/{viewer.username}/block/")
    seen = [(each["online"], each["table"]) for each in client.get("/api/me/following/").json()["items"]]
    assert seen == [(True, None), (True, public_table), (True, None), *[(False, None)] * 3]
    lobby = client.get("/").context["parts"]["following"]
    assert [each.username in lobby for each in people] == [True] * 3 + [False] * 3
    assert (public_table in lobby, private_table in lobby) == (True, False)
    post(client, f"players/{online.username}/follow/", {"on": False})
    assert client.get("/api/me/following/").json()["count"] == 5


def test_a_block_replaces_a_follow_and_each_has_a_limit(monkeypatch):
    monkeypatch.setitem(relations.MOST, relations.FOLLOW, 1)
    user, first, second = (new_player() for _ in range(3))
    client = signed_in(user)
    post(client, f"players/{first.username}/follow/")
    assert post(client, f"players/{second.username}/follow/").json()["why"] == "too_many_follows"
    assert post(client, f"players/{first.username}/block/").json() == {"following": False, "blocked": True}
    assert post(client, f"players/{first.username}/follow/", {"on": False}).json()["blocked"]
    assert refusal(post(client, f"players/{user.username}/block/")) == (409, "not_eligible")


@pytest.mark.parametrize("now", [False, True])
@pytest.mark.parametrize("blocker_first", [False, True])
def test_quick_play_keeps_a_blocked_pair_apart(now, blocker_first):
    blocker, blocked, other = (new_player() for _ in range(3))
    relations.begin(blocker, blocked, relations.BLOCK)
    order = [blocker, blocked] if blocker_first else [blocked, blocker]
    first, second, third = (
        services.quick_play(user, stake=0, rules="standard", now=now).id for user in [*order, other]
    )
    assert first != second
    assert third in (first, second)


def test_a_blocked_players_chat_is_left_out_of_the_history(world):
    table_id, (blocker, blocked, other) = world.table([new_player() for _ in range(3)])
    chat.say(table_id, blocked.pk, "pest")
    relations.begin(blocker, blocked, relations.BLOCK)
    assert [len(chat.history(table_id, user.pk)["lines"]) for user in (blocker, blocked, other)] == [0, 1, 1]


def test_an_invitation_comes_once_from_a_place_that_is_open_and_lapses_with_it(world):
    sender, friend = new_player(), new_player()
    client, path = signed_in(sender), f"players/{friend.username}/invite/"
    table_id, _ = world.table([sender], private=True)
    assert post(client, path, {"table": table_id}).json()["why"] == "follow_first"
    relations.begin(sender, friend, relations.FOLLOW)
    for elsewhere in ({"table": world.table(1)[0]}, {"gathering": Evening(world, 1).id}):
        assert post(client, path, elsewhere).json()["why"] == "nowhere_to_invite"
    assert refusal(post(client, path, {})) == (400, "bad_request")
    evening = Evening(world, [sender])
    for place in [{"table": table_id}, {"gathering": evening.id}] * 2:
        post(client, path, place)
    links = [call.link for call in calls_to(friend)]
    assert links == [f"/gatherings/{evening.id}/", f"/tables/{table_id}/"]
    services.call_bots(sender, table_id, "easy")
    assert [call.gathering for call in calls_to(friend)] == ["Tết"]
    relations.begin(friend, sender, relations.BLOCK)
    assert calls_to(friend) == []


def test_nobody_is_invited_to_a_locked_door(world):
    sender, friend = new_player(), new_player()
    relations.begin(sender, friend, relations.FOLLOW)
    gatherings.lock(sender, id := Evening(world, [sender]).id, locked=True)
    reply = post(signed_in(sender), f"players/{friend.username}/invite/", {"gathering": id})
    assert (reply.json()["why"], calls_to(friend)) == ("invited_to_a_locked_door", [])


def test_follow_in_an_old_tab_does_not_lift_a_block():
    user, pest = new_player(), new_player()
    relations.begin(user, pest, relations.BLOCK)
    assert refusal(post(signed_in(user), f"players/{pest.username}/follow/")) == (409, "not_eligible")
    assert relations.between(user, pest) == relations.BLOCK


@pytest.mark.parametrize(("private", "hosts", "status"), [(False, False, 409), (True, True, 409), (True, False, 200)])
def test_a_blocked_player_sits_with_the_blocker_only_as_another_hosts_guest(world, private, hosts, status):
    user, other, pest = new_player(), new_player(), new_player()
    relations.begin(user, pest, relations.BLOCK)
    table_id, _ = world.table([user, other] if hosts else [other, user], private=private)
    reply = post(signed_in(pest), f"tables/{table_id}/join/")
    assert (reply.status_code, "block" in reply.text) == (status, False)


@pytest.mark.parametrize("typed", ["leminh", "LêMinh", "le_minh", "le.minh", "minh le"])
def test_a_search_finds_a_name_however_it_is_spaced(client, typed):
    new_player("Lê Minh")
    new_player("Lê Mai")
    assert [each["name"] for each in client.get("/api/players/", {"q": typed}).json()["items"]] == ["Lê Minh"]
