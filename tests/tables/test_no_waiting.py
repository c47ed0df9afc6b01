"""Play's seat at once, the bots' pace, and the pause."""

from functools import partial

import pytest

from accounts.services import create_guest
from plumbing.refusal import Refusal
from tables import selectors, services
from tables.clock import heartbeats
from tables.models import Heartbeat, Table
from tables.steps import pace, pausing, play
from tables.storage import store
from tests.support.world import new_player

pytestmark = pytest.mark.both_databases
MINUTE = 60_000


def press_play(user, **game):
    return services.quick_play(user, **({"stake": 0, "rules": "standard", "now": True} | game))


def take(step, table_id, user, **arguments):
    return store.change(table_id, partial(step, user=user.pk, **arguments))


def alone(world, level="normal", **options):
    """A lone player's table, on their turn."""
    table_id, [user] = world.table(1, bots=level, **options)
    return world.play(table_id, until=lambda state: state.mover == 0), user


def test_play_gives_a_started_table_with_bots_and_a_second_press_the_same_one(world):
    user = create_guest()
    state = press_play(user)
    assert (state.status, [player.bot for player in state.seats]) == ("playing", [None, "normal", "normal", "normal"])
    assert press_play(user).id == state.id


def test_play_seats_bots_of_the_chosen_level_and_a_rematch_keeps_it_for_a_seat_that_a_person_had(world):
    user, other = create_guest(), create_guest()
    first = press_play(user, level="easy").id
    assert press_play(other, level="easy").id == first
    world.play(first)
    assert [player.bot for player in services.rematch(user, first).seats] == [None, "easy", "easy", "easy"]


def test_people_who_press_play_apart_meet_and_take_bots_hands_until_the_table_is_full(world):
    first = press_play(create_guest()).id
    world.next_event(first)
    for _ in range(3):
        before, user = world.play(first, until=lambda state: state.mover == 0), create_guest()
        state = press_play(user)
        assert (state.id, state.deal) == (first, before.deal)
        assert before.player(state.seat_of(user.pk)).bot
        assert selectors.table_of(user.pk) == first
    assert press_play(create_guest()).id != first


@pytest.mark.parametrize("other", [{"rules": "southern"}, {"level": "easy"}, {"now": False}, {"stake": 100}])
def test_play_takes_no_bots_seat_in_another_game_or_where_now_was_not_asked(world, other):
    first = press_play(create_guest()).id
    assert press_play(new_player(), **other).id != first


def test_play_leaves_alone_a_table_that_it_did_not_make_or_that_is_paused(world):
    ordinary, _ = alone(world)
    paused = press_play(user := create_guest()).id
    take(pausing.pause, paused, user)
    assert press_play(create_guest()).id not in (ordinary.id, paused)
    with pytest.raises(Refusal, match="table_full"):
        services.join(create_guest(), paused)
    with pytest.raises(Refusal, match="table_full"):
        services.join(create_guest(), ordinary.id)


def test_a_latecomer_is_unrated_and_their_totals_count_only_the_deals_that_they_began(world):
    early, late = new_player(), new_player()
    table_id = press_play(early).id
    world.play(table_id, until=lambda state: state.deal_number == 2)
    seat = press_play(late).seat_of(late.pk)
    end = world.play(table_id)
    assert (end.rated, late.ratings.exists()) == (False, False)
    assert selectors.totals(early)["deals_played"] == end.deal_number
    totals = selectors.totals(late)
    assert (totals["deals_played"], totals["deals_won"]) == (end.deal_number - 2, end.session.winners[2:].count(seat))


def test_whoever_takes_the_seat_on_turn_gets_a_whole_turn(world):
    table_id = press_play(create_guest()).id
    before = world.play(table_id, until=lambda state: state.mover == 1 and state.deal.hands[1].bit_count() == 13)
    world.pass_time(100)
    state = press_play(user := create_guest())
    assert (state.seat_of(user.pk), state.turn.deadline) == (1, world.now + 15_000)
    assert state.turn.id > before.turn.id


def test_the_first_deal_starts_as_soon_as_every_persons_seed_is_in(world):
    table_id, users = world.table(2, bots="easy", dealt=False)
    for user, dealt in zip(users, (False, True), strict=True):
        take(play.offer_seed, table_id, user, seed=b"s" * 32, meant_for=None)
        world.pass_time(1)
        assert (store.read(table_id).deal is not None) == dealt


def bots_times(world, table_id):
    """The milliseconds that bots take over plays and over passes, in one deal."""
    times, state = {True: set(), False: set()}, store.read(table_id)
    while state.turn:
        before = state
        state = world.move(table_id) if before.mover == 0 else world.next_event(table_id)
        if before.mover != 0 and len(state.deal.moves) > len(before.deal.moves):
            times[bool(state.deal.moves[-1].cards)].add(world.now - before.turn.started_at)
    return times[True], times[False]


@pytest.mark.parametrize("level", ["easy", "normal", pytest.param("expert", marks=pytest.mark.slow)])
def test_bots_pass_in_a_third_of_their_time(world, level):
    table_id, _ = world.table(1, bots=level)
    assert bots_times(world, table_id) == ({1000}, {333})


def test_a_lone_player_may_choose_a_faster_pace_and_one_with_company_may_not(world):
    state, user = alone(world)
    take(pace.choose, state.id, user, fast=True)
    assert bots_times(world, state.id) == ({300}, {100})
    shared, users = world.table(2, bots="easy")
    with pytest.raises(Refusal, match="not_eligible"):
        take(pace.choose, shared, users[0], fast=True)


def test_a_pause_stops_the_clock_refuses_moves_and_gives_back_what_was_left(world):
    state, user = alone(world)
    world.pass_time(5_000)
    take(pausing.pause, state.id, user)
    world.pass_time(29 * MINUTE)
    assert store.read(state.id).deal == state.deal
    with pytest.raises(Refusal, match="paused"):
        world.move(state.id)
    resumed = take(pausing.resume, state.id, user)
    assert (resumed.turn.id, resumed.turn.deadline) == (state.turn.id, world.now + 10_000)


def test_a_pause_ends_after_30_minutes_however_often_it_is_asked_for(world):
    state, user = alone(world)
    for _ in range(3):
        assert take(pausing.pause, state.id, user).pause
        world.pass_time(10 * MINUTE)
    assert store.read(state.id).pause is None
    assert Table.objects.get().due_at == world.now + 15_000


def test_a_pause_outlasts_an_outage(world):
    state, user = alone(world)
    paused = take(pausing.pause, state.id, user)
    world.now += 5 * MINUTE
    Heartbeat.objects.update(at=world.now - 5 * MINUTE)
    heartbeats.beat(heartbeats.WEB, resuming=True)
    world.pass_time(MINUTE)
    assert store.read(state.id) == paused


def test_only_a_lone_player_or_a_private_host_may_pause_and_never_for_chips(world):
    private, [host, friend] = world.table(2, private=True, bots="easy")
    public, [stranger, _] = world.table(2, bots="easy")
    paid, rich = world.table(1, stake=100, private=True, bots="expert", dealt=False)
    refused = [(private, friend, False), (private, host, True), (public, stranger, False), (paid, rich[0], False)]
    for table_id, user, automatic in refused:
        with pytest.raises(Refusal, match="not_eligible"):
            take(pausing.pause, table_id, user, automatic=automatic)
    assert take(pausing.pause, private, host).pause
    with pytest.raises(Refusal, match="not_eligible"):
        take(pausing.resume, private, friend)
    assert services.leave(host, private).pause is None
