import os
import sys
import threading

import pytest

from tables import tasks
from tables.bots import levels
from tables.clock import low_priority
from tables.storage import store


@pytest.fixture
def experts_turn(world):
    table_id, _ = world.table(1, bots="expert")
    while not world.tasks:
        world.next_event(table_id, run_tasks=False) if store.read(table_id).mover else world.move(table_id)
    return store.read(table_id)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a process has one priority")
def test_the_expert_thinks_at_a_low_priority_and_its_move_is_stored_at_the_usual_one(experts_turn, monkeypatch):
    usual, priorities = os.nice(0), []

    def choose(level, view, seed):
        priorities.append(os.nice(0))
        return levels.choose_quickly(level, view)

    monkeypatch.setattr(levels, "choose", choose)
    monkeypatch.setattr(low_priority, "THINKER_WAIT_MS", 60_000)
    tasks.think(experts_turn.id)
    assert (priorities, os.nice(0)) == ([min(19, usual + 10)], usual)
    assert store.read(experts_turn.id).version == experts_turn.version + 1


def test_a_task_does_not_wait_out_the_experts_compiling(experts_turn, monkeypatch):
    compiled = threading.Event()
    low_priority.thread.submit(compiled.wait)
    monkeypatch.setattr(low_priority, "THINKER_WAIT_MS", 10)
    try:
        tasks.think(experts_turn.id)
    finally:
        compiled.set()
    assert store.read(experts_turn.id) == experts_turn
