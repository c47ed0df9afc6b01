"""A private table's host, nicknames and pictures, and retaking a seat."""

import pytest

from accounts.services import create_guest
from plumbing.refusal import Refusal
from tables import selectors, services
from tables.storage import store
from tests.support.world import balance_of, new_player
from tests.tables.web.test_api import post, refusal, signed_in

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("world")]


def private_table(people=2, **options):
    clients = [signed_in() for _ in range(people)]
    path = f"tables/{post(clients[0], 'tables/', {'private': True, **options}).json()['id']}/"
    for client in clients[1:]:
        post(client, f"{path}join/")
    return path, clients


def test_a_private_tables_maker_hosts_it_and_then_the_next_person_does():
    path, [host, friend] = private_table()
    assert post(friend, f"{path}join/").json()["host"] == 0
    assert post(host, f"{path}leave/").json()["host"] == 1
    assert post(host, f"{path}join/").json()["host"] == 1
    assert post(signed_in(), "tables/").json()["host"] is None


@pytest.mark.parametrize(("options", "status"), [({}, 200), ({"hosted": True}, 409)])
def test_a_stranger_with_the_link_may_call_bots_unless_the_table_is_hosted(options, status):
    path, [host, stranger] = private_table(**options)
    assert post(stranger, f"{path}bots/").status_code == status
    assert post(host, f"{path}bots/").json()["status"] == "playing"


def test_a_public_table_cannot_be_hosted():
    assert refusal(post(signed_in(), "tables/", {"hosted": True})) == (400, "bad_request")


def test_someone_whom_the_host_removes_is_refused_there_and_at_its_rematches(world):
    path, [host, stranger] = private_table()
    assert refusal(post(stranger, f"{path}remove/", {"seat": 0})) == (409, "not_eligible")
    assert refusal(post(host, f"{path}remove/", {"seat": 0})) == (409, "not_eligible")
    assert post(host, f"{path}remove/", {"seat": 1}).json()["seats"][1] is None
    assert refusal(post(stranger, f"{path}join/")) == (409, "not_eligible")
    table_id = post(host, f"{path}bots/").json()["id"]
    assert refusal(post(host, f"{path}remove/", {"seat": 1})) == (409, "not_eligible")
    world.play(table_id)
    following = post(host, f"{path}rematch/").json()
    assert following["host"] == following["you"]["seat"]
    for way in (f"{path}rematch/", f"tables/{following['id']}/join/"):
        assert refusal(post(stranger, way)) == (409, "not_eligible")


def test_a_removed_player_gets_their_buy_in_back(world):
    table_id, [host, other] = world.table(2, stake=100, private=True)
    services.remove(host, table_id, 1)
    assert (balance_of(other), selectors.table_of(other.pk)) == (10_000, None)


def test_someone_who_left_retakes_their_own_seat_and_hand_and_pays_no_second_buy_in(world):
    table_id, users = world.table(stake=100)
    before = services.leave(users[2], table_id)
    with pytest.raises(Refusal, match="table_full"):
        services.join(new_player(), table_id)
    state = services.join(users[2], table_id)
    assert (state.seat_of(users[2].pk), state.player(2).present, state.deal) == (2, True, before.deal)
    assert selectors.holdings(users[2]) == (9_300, 700, table_id)


@pytest.mark.parametrize("typed", ["Cô Ba", "  Cô   Ba ", "Co\u0302 Ba"])
def test_a_nickname_is_marked_as_a_guests_and_reaches_the_table(world, typed):
    table_id, [guest] = world.table(1)
    client = signed_in(guest)
    post(client, "me/name/", {"name": "Lan"})
    name = post(client, "me/name/", {"name": typed}).json()["name"]
    assert name == f"Cô Ba ({guest.username})" == store.read(table_id).player(0).name


@pytest.mark.parametrize("typed", ["", "x", "x" * 21, "<b>Lan</b>", "Admin", "Bot Mai", "Lan (Guest 1)", 7, None])
def test_a_bad_nickname_is_refused_and_the_name_stays(typed):
    client = signed_in(guest := create_guest())
    assert refusal(post(client, "me/name/", {"name": typed})) == (400, "bad_request")
    assert client.get("/api/me/").json()["name"] == guest.username


def test_an_account_has_no_nickname():
    assert refusal(post(signed_in(new_player()), "me/name/", {"name": "Lan"})) == (409, "not_eligible")


def test_a_chosen_picture_shows_at_the_table_and_at_the_next():
    path, [host, _] = private_table()
    assert refusal(post(host, "me/avatar/", {"avatar": "unicorn"})) == (400, "bad_request")
    for animal in ("cat", "buffalo"):
        post(host, "me/avatar/", {"avatar": animal})
        assert host.get(f"/api/{path}").json()["seats"][0]["avatar"] == animal
    post(host, f"{path}leave/")
    assert post(host, "tables/").json()["seats"][0]["avatar"] == "buffalo"
