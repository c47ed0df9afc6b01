import pytest

from accounts.services import create_guest
from plumbing.refusal import Refusal
from tables import services
from tables.steps.seating import HOLD_MS
from tables.storage import store
from tables.web import serializers
from tests.support.forms import sign_in, signed_in
from tests.support.world import new_player

pytestmark = pytest.mark.both_databases


def finished(world, **options):
    table_id, users = world.table(**options)
    services.stop(table_id)
    return table_id, users


def test_a_rematch_holds_its_seats_for_20_seconds_and_says_for_whom(world, client):
    old, friends = finished(world)
    [new] = {services.rematch(friend, old).id for friend in friends[:3]}
    world.pass_time(HOLD_MS - 1)
    assert serializers.public(store.read(new), world.now)["held"] == {"names": [friends[3].username], "ms_left": 1}
    assert f'data-join="{new}"' not in client.get("/").text
    with pytest.raises(Refusal, match="table_full"):
        services.join(create_guest(), new)
    world.pass_time(1)
    assert serializers.public(store.read(new), world.now)["held"] is None
    assert services.join(create_guest(), new).status == "playing"


def test_the_awaited_may_come_by_the_link(world):
    old, friends = finished(world)
    [new] = {services.rematch(friend, old).id for friend in friends[:3]}
    assert services.join(friends[3], new).status == "playing"


def test_no_seat_is_held_for_someone_who_left_and_a_passer_by_cannot_fill_the_held_ones_with_bots(world):
    old, friends = world.table()
    services.leave(friends[3], old)
    services.stop(old)
    [new] = {services.rematch(friend, old).id for friend in friends[:2]}
    services.leave(friends[1], new)
    passers_by = [create_guest() for _ in range(3)]
    for guest in passers_by[:2]:
        services.join(guest, new)
    with pytest.raises(Refusal, match="table_full"):
        services.join(passers_by[2], new)
    with pytest.raises(Refusal, match="not_eligible"):
        services.call_bots(passers_by[0], new, "easy")
    assert services.call_bots(friends[0], new, "easy").status == "playing"


def test_every_old_link_leads_to_one_new_table(world, client):
    a, friends = finished(world)
    b = services.rematch(friends[0], a).id
    world.pass_time(60_000)
    c = services.rematch(friends[0], b).id
    assert services.rematch(friends[1], a).id == c
    world.pass_time(60_000)
    d = services.rematch(friends[2], a).id
    assert len({a, b, c, d}) == 4
    assert [services.rematch(friend, link).id for friend, link in zip(friends, (a, b, c, a), strict=True)] == [d] * 4
    assert {client.get(f"/tables/{link}/latest/").url for link in (a, b, c, d)} == {f"/tables/{d}/"}


def test_a_waiting_table_that_staff_stop_says_so(world):
    stopped, idle = world.table(1)[0], world.table(1)[0]
    services.stop(stopped)
    world.pass_time(60_000)
    assert [(state.status, state.ending) for state in map(store.read, (stopped, idle))] == [
        ("closed", "stopped"),
        ("closed", None),
    ]


@pytest.mark.parametrize("seated_again", [False, True])
def test_a_guest_who_signs_in_between_sessions_keeps_their_place(world, seated_again):
    account = new_player("Đức")
    old, friends = finished(world)
    [new] = {services.rematch(friend, old).id for friend in friends[: 2 + seated_again]}
    sign_in(signed_in(friends[2]), "Đức")
    assert services.join(account, new).seat_of(account.pk) == 2
    assert serializers.public(store.read(new), world.now)["held"]["names"] == [friends[3].username]


def test_a_friend_who_asks_first_is_not_the_host_while_the_hosts_seat_is_held(world):
    old, [host, friend, other, _] = finished(world, private=True)
    new = services.rematch(friend, old).id
    assert services.rematch(other, old).host is None
    with pytest.raises(Refusal, match="not_eligible"):
        services.remove(friend, new, 1)
    world.pass_time(HOLD_MS)
    assert store.read(new).host == 0
    assert services.join(host, new).host == 2
