"""Pausing a round, playing with no clock, and seating by hand."""

from functools import partial

import pytest

from accounts.services import create_guest
from gatherings import pausing, services
from gatherings.models import Arrangement, Sitting
from tables import services as tables
from tables.engine.session import new_terms
from tables.steps import pausing as table_pausing
from tables.steps import play, untimed
from tables.storage import store
from tables.web import serializers
from tests.support.evening import Evening, check_scores
from tests.support.world import new_player
from tests.tables.web.test_api import post, signed_in

from .test_evenings import why

pytestmark = pytest.mark.both_databases
MINUTE = 60_000
UNTIMED = new_terms("cards", 2, length=1, timed=False)


def dealt(evening):
    return [evening.world.play(table, until=lambda state: state.turn) for table in evening.start()]


def test_a_pause_holds_every_table_through_dinner_and_each_turn_goes_on_from_where_it_stood(world):
    evening = Evening(world, 4, size=2)
    ids, guest = [each.id for each in dealt(evening)], evening.users[1]
    shown = [serializers.view(store.read(id), None, world.now)["turn"] for id in ids]
    assert why(pausing.set_paused, guest, evening.id, paused=True) == "not_the_host"
    for _ in range(2):
        pausing.set_paused(evening.host, evening.id, paused=True)
    for id in ids:
        sitter = store.read(id).player(0).user
        assert why(store.change, id, partial(table_pausing.resume, user=sitter)) == "no_pause"
    evening.wait(120 * MINUTE)
    assert why(pausing.set_paused, guest, evening.id, paused=False) == "not_the_host"
    assert evening.wait(MINUTE + 3_000, guest).paused
    assert why(pausing.set_paused, create_guest(), evening.id, paused=False) == "not_the_host"
    pausing.set_paused(guest, evening.id, paused=False)
    assert [serializers.view(store.read(id), None, world.now)["turn"] for id in ids] == shown
    evening.play_out()
    assert why(pausing.set_paused, evening.host, evening.id, paused=True) == "no_round_to_pause"
    check_scores(evening.id)


def test_nothing_at_a_table_ends_the_rounds_pause(world):
    evening = Evening(world, 1, bots="easy")
    [table], host = dealt(evening), evening.host
    pausing.set_paused(host, evening.id, paused=True)
    world.pass_time(2 * MINUTE)
    for meddling in (
        partial(tables.give_way, table.id),
        *(partial(f, host, table.id) for f in (tables.leave, tables.join)),
    ):
        meddling()
        assert store.read(table.id).pause.held


def test_a_pause_that_nobody_ends_runs_out_and_so_does_the_round(world):
    evening = Evening(world, 2, size=2)
    [table] = dealt(evening)
    pausing.set_paused(evening.host, evening.id, paused=True)
    assert not evening.wait(table_pausing.LONGEST_HOLD_MS).paused
    while store.read(table.id).status != "settled":
        world.next_event(table.id)
    assert evening.state.status == "open"


def test_in_public_only_a_host_pauses(world):
    evening = Evening(world, [new_player(), new_player()], public=True)
    evening.start()
    world.now += 2 * MINUTE
    assert why(pausing.set_paused, evening.users[1], evening.id, paused=True) == "not_the_host"


def test_only_what_is_free_and_private_may_have_no_clock(world):
    def made(path, **body):
        answer = post(signed_in(new_player()), path, {"timed": False, **body}).json()
        return answer.get("code") or answer["terms"]["timed"]

    assert [made("tables/", private=True), made("gatherings/", name="Tết")] == [False, False]
    refused = [made("tables/"), made("tables/", private=True, stake=100), made("gatherings/", name="Tết", public=True)]
    assert refused == ["bad_request"] * 3


def test_with_no_clock_the_others_may_hand_a_silent_seat_to_a_bot_after_a_minute(world):
    evening = Evening(world, 2)
    services.rearrange(evening.host, evening.id, Arrangement("southern", new_terms("cards", length=1, timed=False)))
    [table] = dealt(evening)
    silent, other = (table.player(seat).user for seat in (table.mover, 1 - table.mover))

    def hand_over(user):
        return store.change(table.id, partial(untimed.hand_to_a_bot, user=user, turn=table.turn.id))

    world.pass_time(MINUTE - 1)
    turn = serializers.view(store.read(table.id), other, world.now)["turn"]
    assert (turn["ms_left"], turn["bot_in_ms"], why(hand_over, other)) == (None, 1, "not_silent")
    world.pass_time(30 * MINUTE)
    assert (store.read(table.id).deal, why(hand_over, silent)) == (table.deal, "not_silent")
    hand_over(other)
    assert world.next_event(table.id).deal.moves[0].by == "bot"
    assert not store.change(table.id, partial(play.come_back, user=silent)).player(table.mover).away


def test_an_abandoned_table_with_no_clock_ends_by_itself(world):
    table_id, _ = world.table(2, rules="southern", private=True, terms=UNTIMED)
    world.pass_time(untimed.ABANDONED_MS + 10_000)
    assert store.read(table_id).ending == "abandoned"


def test_the_host_seats_people_by_hand_and_the_rest_sit_out(world):
    evening = Evening(world, 7)
    a, b, c, d, e, out, resting = (evening.member(user).pk for user in evening.users)
    services.rest(evening.users[-1], evening.id, resting=True)

    def start(*tables):
        return post(signed_in(evening.host), f"gatherings/{evening.id}/round/", {"tables": tables}).json()

    for bad in ([], [[a]], [[a, b], []], [[a, b], [b, c]], [[a, b, c, d, e]], [["a", b]]):
        assert start(*bad)["code"] == "bad_request", bad
    assert {start([a, other])["code"] for other in (resting, 10**9)} == {"not_eligible"}
    assert start([c, a, e], [d, b])["round"] == 1
    assert list(Sitting.objects.order_by("match__number", "seat").values_list("member", flat=True)) == [c, a, e, d, b]
    assert (evening.member(evening.users[-2]).sat_out, out in evening.state.seats) == (1, False)
