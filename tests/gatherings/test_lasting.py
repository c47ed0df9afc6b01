"""A gathering lasts from one Tết to the next, and its standings are true."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F
from django.test import Client
from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest, expire_guests
from gatherings import services
from gatherings.models import Member
from plumbing.refusal import Refusal
from tables.steps import pausing
from tables.storage import store
from tests.support.evening import Evening
from tests.support.world import new_player
from tests.tables.test_no_waiting import take
from tests.tables.web.test_api import post, signed_in

pytestmark = pytest.mark.both_databases
DAY_MS = 24 * 3_600_000


def days_go_by(world, days, *, seen=()):
    User.objects.exclude(pk__in=[user.pk for user in seen]).update(last_seen=F("last_seen") - timedelta(days))
    world.pass_time(days * DAY_MS)
    expire_guests()


def played(world, people=3):
    evening = Evening(world, people)
    evening.start()
    evening.play_out()
    return evening


def test_a_guest_who_belongs_to_one_and_their_cookie_last_400_days(world):
    evening, client, passer_by = played(world), Client(), create_guest()
    post(client, "guest/")
    assert post(client, f"gatherings/{evening.id}/join/").cookies["sessionid"]["max-age"] == 400 * 24 * 3600
    assert Session.objects.get().expire_date > timezone.now() + timedelta(399)
    before = [(each.user, each.score) for each in evening.state.members]
    days_go_by(world, 399)
    assert [(each.user, each.score) for each in evening.state.members] == before
    assert not User.objects.filter(pk=passer_by.pk).exists()
    days_go_by(world, 2)
    assert not User.objects.exists()


def test_when_all_have_expired_the_door_opens_but_a_stranger_does_not_take_over(world):
    evening = played(world)
    services.lock(evening.host, evening.id, locked=True)
    days_go_by(world, 401)
    assert (evening.state.locked, evening.state.host) == (False, None)
    strangers = [create_guest(), create_guest()]
    for each in strangers:
        services.join(each, evening.id)
    assert evening.state.host is None
    with pytest.raises(Refusal, match="not_eligible"):
        services.end(strangers[0], evening.id)
    services.start_round(strangers[0], evening.id, standing_in=True)
    assert (evening.state.round, [each.left for each in evening.state.members]) == (2, [True] * 3 + [False] * 2)


def test_an_expired_host_is_followed_by_family_and_not_by_someone_who_came_since(world):
    evening = played(world)
    days_go_by(world, 100)
    services.join(stranger := new_player(), evening.id)
    days_go_by(world, 301, seen=evening.users[2:])
    services.join(stranger, evening.id)
    assert evening.state.host == evening.member(evening.users[2]).pk


def test_a_host_who_returns_and_leaves_hands_over_to_whoever_is_there(world):
    evening = played(world)
    days_go_by(world, 355)
    services.join(cousin := create_guest(), evening.id)
    services.leave(evening.host, evening.id)
    assert evening.state.host == evening.member(cousin).pk


def test_staff_open_the_door_and_name_a_host(world):
    evening, staff = played(world), signed_in(new_player(is_staff=True, is_superuser=True))
    services.lock(evening.host, evening.id, locked=True)
    days_go_by(world, 355)
    page = f"/admin/gatherings/gathering/{evening.id}/host/"
    staff.post(page, {"reason": "The host has a new phone"})
    services.join(host := create_guest(), evening.id)
    staff.post(page, {"reason": "This is she", "member": evening.member(host).pk})
    assert evening.state.host == evening.member(host).pk


def test_a_lone_players_pause_gives_way_to_those_who_arrive(world):
    evening = Evening(world, 2, bots="easy")
    host, early = evening.users
    world.pass_time(70_000)
    evening.stay(early)
    services.start_round(early, evening.id, standing_in=True)
    [table_id] = evening.tables()
    world.next_event(table_id)
    take(pausing.wish, table_id, early, on=True, hidden=True)
    evening.wait(5 * 60_000, early)
    assert store.read(table_id).pause
    evening.wait(1_000, host)
    assert (store.read(table_id).pause, store.read(table_id).pausable) == (None, False)
    began = world.now
    while evening.state.status == "playing":
        world.next_event(table_id)
    assert world.now - began < 3 * 60_000


def test_the_starting_time_stays_where_it_is_left_out_and_goes_where_it_is_null(world):
    evening = Evening(world, 2, starts_in=3_600_000)
    client, path = signed_in(evening.host), f"gatherings/{evening.id}/terms/"
    assert post(client, path, {}).json()["starts_at"]
    cleared = post(client, path, {"starts_at": None}).json()
    assert (cleared["starts_at"], cleared["next_round_in_ms"]) == (None, None)
    assert evening.start()


def test_those_with_no_place_come_last_and_a_cheat_loses_theirs(world):
    users = [new_player() for _ in range(5)]
    evening = Evening(world, users, public=True)
    for user, score in zip(users, [9, 5, None, -3, -11], strict=True):
        Member.objects.filter(user=user).update(score=score or 0, sessions=int(score is not None))

    def places():
        return [([user.pk for user in users].index(each.user), each.place) for each in evening.state.members]

    assert places() == [(0, 1), (1, 2), (3, 3), (4, 4), (2, None)]
    User.objects.filter(pk=users[0].pk).update(is_active=False)
    User.objects.filter(pk=users[3].pk).update(off_boards=True)
    assert places() == [(1, 1), (4, 2), (0, None), (2, None), (3, None)]


def test_the_door_stays_locked_while_anyone_who_has_left_could_come_back(world):
    evening = played(world)
    services.lock(evening.host, evening.id, locked=True)
    for each in evening.users[::-1]:
        services.leave(each, evening.id)
    with pytest.raises(Refusal, match="not_eligible"):
        services.join(create_guest(), evening.id)
    services.join(evening.users[0], evening.id)
    assert (evening.state.locked, evening.state.host) == (True, evening.member(evening.users[0]).pk)


def test_a_lone_players_pause_does_not_give_way_to_someone_who_sits_at_another_table(world):
    evening = Evening(world, 2, bots="easy")
    world.table([evening.users[1]])
    [table_id] = evening.start()
    world.next_event(table_id)
    take(pausing.wish, table_id, evening.host, on=True, hidden=True)
    evening.wait(1_000)
    assert store.read(table_id).pausable
