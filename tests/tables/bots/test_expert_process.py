import os
import signal
import sys
import time
from contextlib import suppress
from multiprocessing import get_context

import pytest

from tables.bots import expert_process, levels
from tests.support.programs import wait_for


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(expert_process, "_channel", None)
    monkeypatch.setattr(levels, "warm_up", lambda: None)
    expert_process.open_channel()
    started = []

    def start():
        started.append(get_context("fork").Process(target=expert_process.serve))
        beat = expert_process._clock[expert_process.BEAT_AT]
        started[-1].start()
        wait_for(lambda: expert_process._clock[expert_process.BEAT_AT] > beat + 2 * expert_process.BEAT_SECONDS)
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.join()
    for end in expert_process._channel:
        end.close()


def test_an_answer_or_an_error_comes_back_from_the_other_process(start):
    process = start()
    with pytest.raises(ZeroDivisionError):
        expert_process.ask(divmod, 1, 0)
    assert expert_process.ask(os.getpid) == process.pid


def test_a_caller_hears_of_a_death_and_the_next_process_answers_on_the_same_channel(start):
    start()
    with pytest.raises(expert_process.Gone):
        expert_process.ask(os._exit, 1)
    second = start()
    assert expert_process.ask(os.getpid) == second.pid


def test_a_thought_that_never_ends_is_not_left_running(start, monkeypatch):
    monkeypatch.setattr(expert_process, "LONGEST_THOUGHT_SECONDS", 0.05)
    process = start()
    with pytest.raises(expert_process.Gone):
        expert_process.ask(time.sleep, 60)
    process.join()
    assert process.exitcode == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a process has one priority")
def test_thoughts_have_a_low_priority_and_signs_of_life_the_usual_one(start):
    process = start()
    assert (expert_process.ask(os.nice, 0), os.getpriority(os.PRIO_PROCESS, process.pid)) == (
        max(10, os.nice(0)),
        os.nice(0),
    )


def test_nobody_waits_for_one_that_is_starting_or_has_hung(start):
    with pytest.raises(expert_process.Gone):
        expert_process.ask(os.getpid)
    assert expert_process.status() == "starting"
    os.kill(start().pid, signal.SIGSTOP)
    with pytest.raises(expert_process.Gone):
        expert_process.ask(os.getpid)
    assert expert_process.status() == "down"


def test_a_thought_that_outlasts_its_callers_patience_is_there_when_they_ask_again(start):
    start()

    def answered():
        with suppress(expert_process.Gone):
            return expert_process.ask(time.sleep, 1, seconds=0) is None
        return False

    assert not answered()
    wait_for(answered)
