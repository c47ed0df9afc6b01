"""Two at once, and a crash at every statement."""

from functools import partial

import pytest

from accounts.services import create_guest
from gatherings import clock, services
from gatherings.models import Gathering, Match, Member, Sitting
from tables import services as tables
from tables.models import Seat, Table
from tables.storage import store
from tests.faults.crashes import crash_after
from tests.support.evening import Evening, check_scores
from tests.support.racing import race

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True), pytest.mark.slow]


def finished(world, evening):
    """The round's tables, played to their end but not settled."""
    for table_id in (ids := evening.tables()):
        while (state := store.read(table_id)).status == "playing":
            world.move(table_id) if state.turn else world.next_event(table_id, run_tasks=False)
    return ids


def test_a_round_started_twice_at_once_starts_once(world):
    evening = Evening(world, 8)
    results = race(*[partial(services.start_round, evening.host, evening.id)] * 3)
    assert sorted(results, key=str) == [None, "not_eligible", "not_eligible"]
    assert (evening.state.round, Table.objects.count(), Seat.objects.count()) == (1, 2, 8)


def test_two_workers_start_a_round_once(world):
    evening = Evening(world, 8, starts_in=0)
    world.pass_time(10_000)
    race(clock.GatheringClock().run, clock.GatheringClock().run)
    assert (evening.state.round, Table.objects.count()) == (1, 2)


def test_two_gatherings_that_want_the_same_people_seat_each_once(world):
    first = Evening(world, 6)
    second = Evening(world, [create_guest(), create_guest(), *reversed(first.users[2:])])
    assert race(*(partial(services.start_round, each.host, each.id) for each in (first, second))) == [None, None]
    assert Seat.objects.count() == Sitting.objects.count() == 8


def test_members_who_sit_down_elsewhere_as_it_starts_do_not_stop_it(world):
    evening = Evening(world, 6)
    sit_elsewhere = [
        partial(tables.create, user, stake=0, rules="standard", private=True) for user in evening.users[4:]
    ]
    assert race(partial(services.start_round, evening.host, evening.id), *sit_elsewhere)[0] is None
    assert Seat.objects.count() == 6


def test_tables_settled_together_and_twice_score_once_and_end_the_round(world):
    evening = Evening(world, 6, size=2)
    evening.start()
    race(*[partial(tables.settle, table_id) for table_id in finished(world, evening)] * 2)
    assert evening.state.status == "open"
    assert {member.sessions for member in evening.state.members} == {1}
    check_scores(evening.id)


def test_a_crash_at_any_statement_of_a_rounds_start_or_end_leaves_all_or_nothing(world):
    def everything():
        return [
            list(model.objects.order_by("pk").values_list())
            for model in (Gathering, Member, Match, Sitting, Table, Seat)
        ]

    def crash_until_done(step):
        before, statements = everything(), 0
        while everything() == before:
            with crash_after(statements):
                step()
            statements += 1

    evening = Evening(world, 5)
    crash_until_done(partial(services.start_round, evening.host, evening.id))
    assert (len(evening.state.seats), Seat.objects.filter(occupied=True).count()) == (5, 5)
    for table_id in finished(world, evening):
        crash_until_done(partial(tables.settle, table_id))
    assert (evening.state.status, evening.state.round) == ("open", 1)
    check_scores(evening.id)
