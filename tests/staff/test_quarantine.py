"""One bad table stops no other, and staff can end it."""

import json
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from ledger.models import Account
from tables import selectors, services
from tables.engine.deal import Move
from tables.engine.scoring import Payment
from tables.models import Table
from tables.state import FORMAT
from tables.storage import quarantine, store
from tests.support.world import balance_of
from tienlen_site.maintenance import audit

pytestmark = [pytest.mark.both_databases, pytest.mark.slow]


def status(table_id):
    return Table.objects.get(pk=table_id).status


def stop(manager, table_id):
    return manager.post(f"/admin/tables/table/{table_id}/stop/", {"reason": "broken"}, follow=True)


def rewrite(table_id, change):
    stored = json.loads(Table.objects.get(pk=table_id).state)
    change(stored)
    Table.objects.filter(pk=table_id).update(state=json.dumps(stored))
    return json.dumps(stored)


@pytest.mark.parametrize("garbage", ["", "{", "{}", "[]", '{"format": "one"}'])
@pytest.mark.parametrize("seated", [2, 4], ids=["waiting", "playing"])
def test_an_unreadable_table_spoils_no_page_and_staff_return_its_buy_ins(world, manager, signed_in, garbage, seated):
    (broken, users), (sound, _) = world.table(seated, stake=100), world.table(1)
    Table.objects.filter(pk=broken).update(state=garbage)
    for client in (Client(), signed_in(users[0])):
        assert {client.get(path).status_code for path in ("/", "/api/tables/", "/api/me/")} == {200}
    assert sound in Client().get("/api/tables/").text

    world.pass_time(Table.objects.get(pk=broken).due_at - world.now)
    assert status(broken) == "set_aside"
    assert "has a fault" in signed_in(users[0]).get(f"/tables/{broken}/").text
    assert "set aside" in manager.get("/admin/").text.lower()
    assert selectors.holdings(users[0]) == (9_300, 700, None)
    assert list(audit.faults()) == []

    for _ in range(2):
        stop(manager, broken)
    assert [selectors.holdings(user) for user in users] == [(10_000, 0, None)] * seated
    assert signed_in(users[0]).get(f"/tables/{broken}/").status_code == 200
    assert list(audit.faults()) == []


def test_staff_can_stop_an_unreadable_table_before_the_clock_has_found_it(world, manager):
    table_id, users = world.table(stake=100)
    Table.objects.update(state="{")
    assert "set aside" in stop(manager, table_id).text
    assert "buy-ins are returned" in stop(manager, table_id).text
    assert [balance_of(user) for user in users] == [10_000] * 4


@pytest.mark.parametrize("when", ["waiting", "paying"])
def test_an_escrow_that_is_a_chip_short_gives_no_other_table_a_fresh_clock(world, manager, settings, when):
    settings.TIENLEN_PACE_MS = (3_600_000, 0, 0)
    broken, users = world.table(1 if when == "waiting" else 4, stake=100)
    if when == "paying":
        world.play(broken, until=lambda state: state.status == "finished")
    sound, _ = world.table(dealt=False)
    Account.objects.filter(kind=Account.Kind.ESCROW).update(balance=F("balance") - 1)
    turn = world.next_event(sound).turn
    world.pass_time(61_000)
    for _ in range(quarantine.TRIES):
        world.pass_time(quarantine.RETRY_MS)
    assert (status(broken), store.read(sound).turn) == ("set_aside", turn)
    assert services.create(users[0], stake=0, rules="standard", private=True).status == "waiting"
    stop(manager, broken)
    assert [balance_of(user) for user in users] == [10_000] * len(users)


def test_a_step_that_fails_once_costs_nobody_their_session(world, monkeypatch):
    table_id, _ = world.table()
    for _ in range(2 * quarantine.TRIES):
        with monkeypatch.context() as patch:
            patch.setattr("tables.steps.automatic.tick", lambda *_, **__: 1 / 0)
            before = world.next_event(table_id)
        assert world.next_event(table_id).version > before.version
    assert status(table_id) == "playing"


def test_what_is_stored_as_an_array_keeps_its_length_within_a_format():
    assert (FORMAT, len(Move._fields), len(Payment._fields)) == (3, 3, 4)


@pytest.mark.parametrize("failing", ["tables.ranking.ratings.score", "tables.steps.automatic.tick"])
def test_once_a_fault_is_mended_staff_have_the_finished_deals_paid(world, manager, monkeypatch, client, failing):
    table_id, users = world.table(stake=100)
    won = world.play(table_id, until=lambda state: state.session.winners if "tick" in failing else state.ending)
    with monkeypatch.context() as patch:
        patch.setattr(failing, lambda *_, **__: 1 / 0)
        for _ in range(quarantine.TRIES):
            world.pass_time(5_000)
    store.postpone(table_id, won.version, world.now)  # as a sweep that read it just before would
    assert (status(table_id), Table.objects.get().due_at) == ("set_aside", None)
    if won.ending:
        Table.objects.update(ended_at=timezone.now() - timedelta(minutes=1))
        assert client.get("/healthz").json()["down"] == ["payouts"]

    assert "Pay its deals" in manager.get(f"/admin/tables/table/{table_id}/change/").text
    manager.post(f"/admin/tables/table/{table_id}/stop/?pay", {"reason": "mended"})
    world.pass_time(0)
    assert [balance_of(user) - 10_000 for user in users] == won.nets
    assert (list(audit.faults()), client.get("/healthz").json()["down"]) == ([], [])


def test_a_step_of_the_servers_own_that_is_refused_counts_as_a_failure(world, monkeypatch):
    table_id, _ = world.table()
    monkeypatch.setattr("tables.steps.automatic.timeout_cards", lambda *_: 0)
    for _ in range(quarantine.TRIES):
        world.pass_time(20_000)
    assert "refused as must_lead" in Table.objects.get(pk=table_id, status="set_aside").fault
