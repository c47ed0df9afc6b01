import pytest

from plumbing.refusal import Refusal
from tables import selectors, services, tasks
from tables.bots import expert_process
from tables.clock import heartbeats, sweep
from tables.storage import store
from tests.support.world import new_player

pytestmark = pytest.mark.both_databases


@pytest.fixture
def experts_turn(world):
    table_id, _ = world.table(1, bots="expert")
    while not world.tasks:
        world.next_event(table_id, run_tasks=False) if store.read(table_id).mover else world.move(table_id)
    assert world.tasks == [(sweep.THINK, table_id)]
    return store.read(table_id)


def without_the_expert(world, monkeypatch):
    monkeypatch.setattr(expert_process, "status", lambda: "down")
    heartbeats.Heartbeat.objects.filter(role="expert").delete()
    world.pass_time(1_000)


def test_it_is_waited_for_until_its_turn_ends_and_the_record_names_who_moved(world, experts_turn, client):
    world.pass_time(experts_turn.turn.deadline - world.now - 1, run_tasks=False)
    assert store.read(experts_turn.id).turn == experts_turn.turn
    late = world.next_event(experts_turn.id, run_tasks=False)
    assert len(late.deal.moves) == len(experts_turn.deal.moves) + 1
    services.stop(world.play(late.id, until=lambda state: state.payments).id)
    moves = client.get(f"/api/tables/{late.id}/record/").json()["deals"][0]["moves"]
    assert {n: move["stand_in"] for n, move in enumerate(moves) if "stand_in" in move} == {
        len(experts_turn.deal.moves): "normal"
    }


def test_a_task_does_not_wait_for_one_that_is_not_there(experts_turn, monkeypatch):
    monkeypatch.setattr(expert_process, "_channel", ())
    monkeypatch.setattr(expert_process, "status", lambda: "starting")
    tasks.think(experts_turn.id)
    assert store.read(experts_turn.id) == experts_turn


def test_while_there_is_none_health_says_so_and_only_free_tables_take_bots(world, monkeypatch, client):
    paid, [host] = world.table(1, stake=100)
    quick = services.quick_play(new_player(), stake=1_000, rules="standard").id
    without_the_expert(world, monkeypatch)
    assert "expert" in client.get("/healthz").json()["down"]
    with pytest.raises(Refusal, match="unavailable"):
        services.call_bots(host, paid, "expert")
    world.pass_time(20_000)
    assert [store.read(each).status for each in (paid, quick, world.table(1, bots="easy")[0])] == [
        "waiting",
        "waiting",
        "playing",
    ]
    monkeypatch.setattr(expert_process, "status", lambda: "ready")
    world.pass_time(10_000)
    assert (store.read(quick).status, selectors.table_of(host.pk)) == ("playing", paid)
