"""A table keeps the terms that it was made with, and its results are stored."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client

from accounts.services import create_guest
from ledger.models import Transfer
from plumbing.refusal import Refusal
from staff import flows
from staff.dashboard import overview
from tables import selectors, services
from tables.engine import scoring, session
from tables.engine.deal import Deal
from tables.engine.rules import STANDARD
from tables.engine.terms import Terms
from tables.models import FinishedDeal, NetPayment, Seat, Table
from tables.signals import table_settled
from tables.storage import quarantine, store
from tests.support.world import balance_of, new_player
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.both_databases


def as_first_released(table_id):
    stored = json.loads(Table.objects.get(pk=table_id).state)
    del stored["terms"], stored["payments"]
    Table.objects.filter(pk=table_id).update(state=json.dumps(stored))
    for deal in FinishedDeal.objects.filter(table=table_id):
        del deal.record["payments"]
        deal.save()


@pytest.mark.parametrize("stored_by", ["this release", "the first"])
def test_new_defaults_harm_no_stored_table(world, monkeypatch, stored_by):
    past, veterans = world.table(stake=100)
    world.play(past)
    (playing, players), (stopped, others) = world.table(stake=100), world.table(stake=100)
    for table_id in (playing, stopped):
        world.play(table_id, until=lambda state: state.session.winners)
    waiting, [sitter, _] = world.table(2, stake=100)
    if stored_by == "the first":
        for table_id in (past, playing, stopped, waiting):
            as_first_released(table_id)
    shown, totals = Client().get(f"/api/tables/{past}/").json(), list(map(selectors.totals, veterans))

    monkeypatch.setattr(session, "WINS_NEEDED", 4)
    services.leave(sitter, waiting)
    services.join(latecomer := new_player(), waiting)
    assert (balance_of(sitter), balance_of(latecomer)) == (10_000, 9_300)
    services.stop(stopped)
    for table_id, users in ((stopped, others), (playing, players)):
        end = world.play(table_id)
        assert [balance_of(user) - 10_000 for user in users] == [end.nets[seat] for seat in range(4)]
    assert end.session.wins(end.winner) == 3
    assert (Client().get(f"/api/tables/{past}/").json(), list(map(selectors.totals, veterans))) == (shown, totals)
    assert sum(each["sessions_won"] for each in totals) == 1

    new, users = world.table(stake=100)
    assert (store.read(new).buy_in, balance_of(users[0])) == (1_000, 9_000)
    end = world.play(new)
    assert end.session.wins(end.winner) == 4
    assert list(audit.faults()) == []
    monkeypatch.setattr(overview.timezone, "now", lambda: Table.objects.get(pk=new).ended_at)
    assert overview.play()["charts"][1].total == 4 * (3 * 700 + 1_000)


def test_everything_reads_the_stored_payments_and_the_audit_replays_them(world, monkeypatch):
    def one_seat_pays_two(terms, deal):
        return (scoring.Payment((deal.winner + 1) % 4, deal.winner, 2, "deal"),)

    table_id, users = world.table(stake=100)
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "payments", one_seat_pays_two)
        [winner] = world.play(table_id, until=lambda state: state.session.winners).session.winners
    payer = (winner + 1) % 4
    services.stop(table_id)
    services.settle(table_id)

    nets = [200 if seat == winner else -200 if seat == payer else 0 for seat in range(4)]
    state, page = Client().get(f"/api/tables/{table_id}/").json(), Client().get(f"/tables/{table_id}/deals/")
    assert [seat["net"] for seat in state["seats"]] == page.context["deals"][0]["nets"] == nets
    assert [balance_of(user) - 10_000 for user in users] == nets
    assert [selectors.nets(user, [table_id])[table_id] for user in users] == nets
    [record] = Client().get(f"/api/tables/{table_id}/record/").json()["deals"]
    assert (
        state["result"]["payments"]
        == record["payments"]
        == [{"from": payer, "to": winner, "points": 2, "kind": "deal"}]
    )
    assert flows.largest() == [(users[payer], users[winner], 200, 1)]
    [fault] = audit.faults()
    assert f"deal 1 at table {table_id} is stored as winner {winner} ({payer} pays {winner}: 2), but" in fault


def test_a_record_that_breaks_a_rule_is_a_fault_of_the_audit(world):
    table_id, _ = world.table(stake=100)
    world.play(table_id)
    deal = FinishedDeal.objects.get(number=2)
    del deal.record["moves"][0]
    deal.save()
    assert audit.run_and_keep().faults == [
        f"deal 2 at table {table_id} cannot be replayed: IllegalMove('not_your_turn')"
    ]


@pytest.mark.parametrize(("own", "ms"), [(40, 40_000), (None, 99_000)])
def test_a_table_keeps_a_turn_clock_of_its_own_or_follows_the_sites(world, settings, own, ms):
    table = services.open_seated([create_guest()], rules="standard", terms=Terms(turn_seconds=own), bots="easy")
    settings.TIENLEN_PACE_MS = (99_000, 0, 0)
    turn = world.next_event(table.id).turn
    assert turn.deadline - turn.started_at == ms


def test_payers_go_in_turn_order_from_the_winner():
    paid = scoring.payments(STANDARD, Deal((0,) * 4, None, winner=2, instant_win="dragon"))
    assert paid == tuple((seat, 2, 1, "instant_win") for seat in (3, 0, 1))


@pytest.mark.parametrize("odd", [{"buy_in": 6}, {"length": 4}, {"size": 5}, {"scoring": "bridge"}])
def test_terms_that_cannot_be_played_or_paid_are_refused(odd):
    with pytest.raises(ValueError, match="The"):
        replace(Terms(), **odd)


@pytest.fixture
def listener():
    heard = []

    def receive(sender, state, **_):
        heard.append(
            (state.id, state.nets, connection.in_atomic_block, Transfer.objects.filter(kind="payout").exists())
        )
        if receive.fails:
            raise RuntimeError("not now")

    receive.fails, receive.heard = False, heard
    table_settled.connect(receive)
    yield receive
    table_settled.disconnect(receive)


def test_a_table_opens_with_its_players_seated_and_tells_of_its_end_once(world, listener):
    users = [new_player() for _ in range(3)]
    state = services.open_seated(users, rules="southern", stake=100, terms=Terms(length=1, buy_in=1), bots="expert")
    assert (state.status, [player.user for player in state.seats]) == ("playing", [*(user.pk for user in users), None])
    assert [selectors.holdings(user) for user in users] == [(9_900, 100, state.id)] * 3
    end = world.play(state.id)
    services.settle(state.id)
    assert (len(end.session.winners), listener.heard) == (1, [(state.id, end.nets, True, True)])
    assert list(audit.faults()) == []


def test_a_listener_that_fails_undoes_the_settlement_which_is_tried_again(world, listener):
    table_id, users = world.table(stake=100)
    world.play(table_id, until=lambda state: state.status == "finished")
    listener.fails = True
    assert (world.next_event(table_id).status, NetPayment.objects.exists()) == ("finished", False)
    assert {balance_of(user) for user in users} == {9_300}
    listener.fails = False
    assert (world.next_event(table_id).status, sum(map(balance_of, users))) == ("settled", 40_000)


@pytest.mark.parametrize(
    ("last", "code"),
    [
        (lambda world: world.table(1, stake=100)[1][0], "already_seated"),
        (lambda world: new_player(balance=699), "insufficient_balance"),
        (lambda world: create_guest(), "account_required"),
    ],
)
def test_if_one_may_not_sit_nobody_is_seated(world, last, code):
    users = [new_player() for _ in range(3)]
    with pytest.raises(Refusal, match=code):
        services.open_seated([*users, last(world)], rules="standard", stake=100)
    assert (Seat.objects.filter(user__in=users).count(), {balance_of(user) for user in users}) == (0, {10_000})


def test_nor_is_a_suspended_player_or_a_bot_of_no_level(world):
    with pytest.raises(Refusal, match="login_required"):
        services.open_seated([new_player(is_active=False)], rules="standard", bots="easy")
    with pytest.raises(ValueError, match="level of bot"):
        services.open_seated([new_player()], rules="standard", bots="hard")


def test_a_rematch_keeps_the_terms_that_its_button_quoted(world):
    users = [new_player() for _ in range(4)]
    old = world.play(services.open_seated(users, rules="standard", stake=100, terms=Terms(length=1, buy_in=1)).id)
    assert services.rematch(users[0], old.id).terms == old.terms == Terms(length=1, buy_in=1)


@pytest.mark.parametrize("mended", [True, False])
def test_a_listener_that_keeps_failing_traps_no_chips_and_hides_no_flow(world, listener, monkeypatch, mended):
    table_id, users = world.table(stake=100)
    end = world.play(table_id, until=lambda state: state.status == "finished")
    listener.fails = True
    for _ in range(quarantine.TRIES):
        world.pass_time(quarantine.RETRY_MS)
    monkeypatch.setattr(flows, "MARGIN", -timedelta(days=1))
    flows.fold()
    listener.fails = not mended
    assert (quarantine.try_to_pay if mended else quarantine.return_buy_ins)(table_id)
    world.pass_time(0)
    assert [balance_of(user) - 10_000 for user in users] == (end.nets if mended else [0] * 4)
    assert bool(flows.largest()) == mended


@pytest.mark.parametrize("garbage", [[{}], [{"from": 0, "to": 1, "points": None, "kind": "deal"}], 7])
def test_payments_that_cannot_be_read_are_one_tables_fault(world, garbage):
    table_id, _ = world.table(stake=100)
    world.play(table_id)
    deal = FinishedDeal.objects.get(number=1)
    deal.record["payments"] = garbage
    deal.save()
    assert f"a deal at table {table_id} has payments that cannot be read" in audit.run_and_keep().faults
