import os
import time
from multiprocessing import get_context

import pytest

from tables.bots import levels, thinker


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(thinker, "_door", None)
    monkeypatch.setattr(levels, "warm_up", lambda: None)
    thinker.open_door()
    started = []

    def start():
        started.append(get_context("fork").Process(target=thinker.serve))
        started[-1].start()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.join()
    for end in thinker._door:
        end.close()


def test_an_answer_or_an_error_comes_back_from_the_other_process(start):
    process = start()
    with pytest.raises(ZeroDivisionError):
        thinker.ask(divmod, 1, 0)
    assert thinker.ask(os.getpid) == process.pid


def test_a_caller_hears_of_a_death_and_the_next_thinker_answers_at_the_same_door(start):
    start()
    with pytest.raises(thinker.Gone):
        thinker.ask(os._exit, 1)
    second = start()
    assert thinker.ask(os.getpid) == second.pid


def test_a_thought_that_never_ends_is_not_left_running(start, monkeypatch):
    monkeypatch.setattr(thinker, "LONGEST_THOUGHT_SECONDS", 0.05)
    process = start()
    with pytest.raises(thinker.Gone):
        thinker.ask(time.sleep, 60)
    process.join()
    assert process.exitcode == 1
