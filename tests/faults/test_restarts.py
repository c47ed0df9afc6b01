"""An outage that outlasts a turn costs nobody that turn."""

import time
from contextlib import closing, contextmanager

import psutil
import pytest

from plumbing.realtime import bus
from tables.clock import heartbeats
from tables.state import decode
from tables.storage import store
from tests.faults.outages import Outages, kill, paused
from tests.faults.players import ask, open_table, play
from tests.faults.witness import Witness
from tests.support.site import Site, is_my_turn, simple_move

TURN_SECONDS = 4


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("restarts"), TIENLEN_TURN_SECONDS=str(TURN_SECONDS)) as running:
        yield running


@contextmanager
def site_stopped(site):
    site.stop()
    yield
    site.start(wait=False)


@contextmanager
def web_dead(site):
    # `serve` is held, or it would start another at once.
    with paused([psutil.Process(site.process.pid)]):
        kill(site.children("daphne"))
        yield


def on_turn(site):
    client = site.guest()
    witness = Witness(open_table(client))
    ask(client, "POST", f"/api/tables/{witness.table_id}/bots/", level="easy")
    return client, witness, play(client, witness, simple_move, is_my_turn)["turn"]


def check_fresh_clock(client, witness, turn):
    """The old clock has run out, so any time left under the same id is a fresh one's."""
    with closing(client.socket(witness.table_id, open_timeout=90)) as socket:
        state = socket.until(lambda state: not state["turn"] or state["turn"]["ms_left"])
    assert state["turn"]["id"] == turn["id"]


@pytest.mark.parametrize("outage", [site_stopped, web_dead])
def test_the_turn_waits_and_gets_a_fresh_clock(site, outage):
    client, witness, turn = on_turn(site)
    with outage(site):
        time.sleep(TURN_SECONDS + 0.5)
    ask(client, "GET", "/api/me/")
    check_fresh_clock(client, witness, turn)


def test_a_lock_in_a_turns_last_moment_does_not_time_it_out(site):
    """The sweep finds the turn over, and then waits for the very lock that keeps its player from moving."""
    while True:
        client, witness, turn = on_turn(site)
        time.sleep(max(0, turn["ms_left"] / 1000 - 0.1))
        with Outages(site, None).database_locked() as database:
            [[stored]] = database.execute("SELECT state FROM tables_table WHERE id = ?", [witness.table_id])
            [[beat_at]] = database.execute("SELECT at FROM tables_heartbeat WHERE role = ?", [heartbeats.CLOCK])
            held = decode(stored).turn
            # Try again if the lock came too late, or if the sweep's next heartbeat will meet it first.
            if not held or held.id != turn["id"] or beat_at + heartbeats.EVERY_MS < held.deadline + 150:
                continue
            time.sleep(heartbeats.GAP_MS / 1000 + 1.5)
        return check_fresh_clock(client, witness, turn)


@pytest.mark.both_databases
def test_a_web_process_that_is_back_within_a_heartbeats_gap_costs_no_turn(world, monkeypatch):
    table_id, _ = world.table()
    turn = store.read(table_id).turn
    monkeypatch.setattr(bus, "no_web_process_listens", lambda: True)
    world.next_event(table_id)
    # The new process listens on Redis a moment before its first heartbeat is stored.
    monkeypatch.setattr(bus, "no_web_process_listens", lambda: False)
    world.pass_time(100)
    assert store.read(table_id).turn.id == turn.id
    assert store.read(table_id).turn.deadline > world.now
