"""A phone call costs no move, and nobody's pause holds others up."""

import pytest

from accounts.services import create_guest
from plumbing.refusal import Refusal
from tables.clock import heartbeats
from tables.models import Seat
from tables.steps import pausing, play
from tables.storage import store

from .test_no_waiting import MINUTE, alone, press_play, take

pytestmark = pytest.mark.both_databases


def seen(world, user):
    """As a web process does for an attentive socket."""
    Seat.objects.filter(user=user, occupied=True).update(seen_at=world.now)


def test_a_turn_waits_for_someone_who_asked_before_the_site_restarted(world):
    state, user = alone(world)
    take(pausing.wish, state.id, user, on=True)
    heartbeats.beat(heartbeats.WEB, resuming=True)
    for _ in range(4):
        world.pass_time(MINUTE)
    now = store.read(state.id)
    assert (now.deal, now.pause.automatic) == (state.deal, True)
    assert take(pausing.resume, state.id, user).turn.deadline == world.now + 15_000


def test_it_runs_out_for_someone_who_is_watching_or_has_taken_the_wish_back(world):
    for on in (True, False):
        state, user = alone(world)
        take(pausing.wish, state.id, user, on=True)
        take(pausing.wish, state.id, user, on=on)
        world.pass_time(14_000)
        if on:
            seen(world, user)
        world.pass_time(1_000)
        assert store.read(state.id).deal.moves[-1].by == "timeout"


def test_one_who_never_returns_is_waited_for_once(world):
    state, user = alone(world)
    take(pausing.wish, state.id, user, on=True, hidden=True)
    began = world.now
    while (now := world.next_event(state.id)).status == "playing":
        assert world.now < began + 40 * MINUTE
    assert now.ending == "abandoned"


@pytest.mark.parametrize("stranger_is_away", [True, False], ids=["away already", "not yet timed out"])
def test_a_stranger_who_dropped_in_and_closed_their_tab_is_no_company(world, stranger_is_away):
    table_id = press_play(user := create_guest()).id
    seat = press_play(stranger := create_guest()).seat_of(stranger.pk)
    state = world.next_event(table_id)
    while state.mover != 0 or state.player(seat).away != stranger_is_away:
        state = world.move(table_id) if state.mover == 0 else world.next_event(table_id)
    assert bool(take(pausing.wish, table_id, user, on=True, hidden=True).pause) == stranger_is_away
    world.pass_time(MINUTE)
    assert store.read(table_id).deal == state.deal
    back = take(play.come_back if stranger_is_away else pausing.resume, table_id, stranger)
    assert back.pause is None


def test_a_hidden_page_does_not_stop_the_game_of_someone_who_is_there(world):
    table_id, [user, other] = world.table(2, bots="easy")
    world.play(table_id, until=lambda state: state.mover == 0)
    take(pausing.wish, table_id, user, on=True, hidden=True)
    world.pass_time(14_000)
    seen(world, other)
    world.pass_time(1_000)
    assert store.read(table_id).deal.moves[-1].by == "timeout"


def test_anyone_may_resume_once_the_host_has_been_gone_a_minute(world):
    table_id, [host, friend] = world.table(2, private=True, bots="easy")
    take(pausing.pause, table_id, host)
    for _ in range(5):
        seen(world, host)
        world.pass_time(MINUTE - 1)
        with pytest.raises(Refusal, match="not_eligible"):
            take(pausing.resume, table_id, friend)
    world.pass_time(1)
    assert store.read(table_id).pause.open
    assert take(pausing.resume, table_id, friend).pause is None
