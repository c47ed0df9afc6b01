"""Suspending, roles and stopping tables."""

import pytest

from accounts.models import User
from accounts.services import create_guest
from players import personal_data
from staff.models import StaffAction
from tables.models import Table
from tables.storage import store
from tests.support.world import balance_of, new_player
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.both_databases


def act(client, action, player, **fields):
    return client.post(f"/admin/accounts/user/{player.pk}/{action}/", {"reason": "Because"} | fields)


def stop(client, table_id):
    return client.post(f"/admin/tables/table/{table_id}/stop/", {"reason": "Stuck"}, follow=True)


def is_active(player):
    return User.objects.get(pk=player.pk).is_active


def log():
    return list(StaffAction.objects.order_by("pk").values_list("kind", "reason"))


def test_suspending_shuts_a_player_out_until_they_are_restored(manager, signed_in):
    player = signed_in(new_player())
    for _ in range(2):
        act(manager, "suspend", player.user, reason="Dumping")
    assert player.get("/api/me/").json()["name"] is None
    act(manager, "restore", player.user, reason="Appeal")
    assert signed_in(player.user).get("/api/me/").json()["balance"] == 10_000
    assert log() == [("suspend", "Dumping"), ("restore", "Appeal")]


def test_a_suspended_players_seat_plays_on_and_is_settled(manager, world):
    table_id, (player, *_) = world.table(stake=100)
    act(manager, "suspend", player)
    while not store.read(table_id).player(0).away:
        world.play(table_id, until=lambda state: state.mover == 0)
        world.next_event(table_id)
    assert balance_of(player) == 9_300
    assert world.play(table_id).ending == "won"
    assert balance_of(player) == 10_000 + store.read(table_id).nets[0]


def test_suspending_needs_a_reason(manager):
    player = new_player()
    assert "Give a reason" in act(manager, "suspend", player, reason="").text
    assert is_active(player)


def test_only_a_superuser_suspends_staff_and_nobody_themselves(manager, superuser):
    assert "Only a superuser" in act(manager, "suspend", superuser.user).text
    assert "cannot suspend yourself" in act(superuser, "suspend", superuser.user).text
    assert is_active(superuser.user)
    act(superuser, "suspend", manager.user)
    assert manager.get("/admin/").status_code == 302


def test_a_deleted_account_stays_deleted_and_its_name_leaves_the_log(superuser):
    player = new_player("Bích")
    act(superuser, "suspend", player)
    superuser.get("/admin/accounts/user/export/?q=Bích")
    personal_data.delete(player)
    assert "was deleted" in act(superuser, "restore", player).text
    assert "was deleted" in act(superuser, "role", player, group="Support").text
    assert not is_active(player)
    assert "Bích" not in superuser.get("/admin/tienlen_site/staffaction/").text


def test_a_superuser_gives_and_takes_roles_on_the_record(superuser, signed_in):
    player = signed_in(new_player())
    adjusting = f"/admin/accounts/user/{player.user.pk}/adjust/"
    for group, statuses in ("Support", [200, 403]), ("Managers", [200, 200]), ("none", [403, 403]):
        act(superuser, "role", player.user, group=group)
        assert [player.get(url).status_code for url in ("/admin/accounts/user/", adjusting)] == statuses
    details = StaffAction.objects.order_by("pk").values_list("detail", flat=True)
    assert list(details) == ["Player → Support", "Support → Managers", "Managers → Player"]


def test_no_role_for_a_guest_or_for_oneself(superuser):
    assert "A guest or a program cannot" in act(superuser, "role", create_guest(), group="Support").text
    assert "your own role" in act(superuser, "role", superuser.user, group="none").text
    assert log() == []


def test_stopping_pays_the_finished_deals_only(manager, world):
    table_id, users = world.table(stake=100)
    state = world.play(table_id, until=lambda state: state.deal_number == 2)
    stop(manager, table_id)
    assert "has ended" in stop(manager, table_id).text
    assert world.next_event(table_id).status == "settled"
    winner = state.session.winners[0]
    assert [balance_of(user) for user in users] == [10_300 if seat == winner else 9_900 for seat in range(4)]
    assert (log(), list(audit.faults())) == ([("stop", "Stuck")], [])


def test_stopping_a_waiting_table_returns_the_buy_ins(manager, world):
    table_id, users = world.table(2, stake=1_000)
    assert "Never started" in stop(manager, table_id).text
    assert (store.read(table_id).status, [balance_of(user) for user in users]) == ("closed", [10_000, 10_000])


def test_an_unreadable_table_is_explained(manager, world):
    table_id, _ = world.table()
    Table.objects.update(state="{}")
    assert "cannot read" in manager.get(f"/admin/tables/table/{table_id}/change/").text
    assert "cannot be read" in stop(manager, table_id).text
    assert log() == []
