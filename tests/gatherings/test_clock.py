"""Gatherings that run by themselves."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from accounts.services import create_guest
from gatherings import clock, rounds, services
from gatherings.models import Gathering
from plumbing import dates
from tables import selectors
from tables.clock import heartbeats
from tests.gatherings.test_rounds import why
from tests.support.evening import Evening, arrangement, check_scores

pytestmark = pytest.mark.both_databases
MINUTE = 60_000


def test_it_starts_on_time_breaks_between_rounds_admits_a_latecomer_and_ends(world):
    evening, late = Evening(world, 2, starts_in=MINUTE, rounds=2), create_guest()
    assert why(evening.start) == "clock_starts_rounds"
    assert evening.wait(MINUTE - 10).round == 0
    assert evening.wait(10).round == 1
    services.join(late, evening.id)
    evening.users.append(late)
    assert selectors.table_of(late.pk) is None
    evening.play_out()
    assert evening.wait(rounds.break_ms() - 1).status == "open"
    assert evening.wait(1).round == 2
    assert selectors.table_of(late.pk)
    evening.play_out()
    assert (evening.wait(MINUTE).status, evening.state.round) == ("ended", 2)
    check_scores(evening.id)


def test_with_too_few_it_waits_for_more(world):
    evening = Evening(world, 1, starts_in=0)
    assert evening.wait(clock.PATIENCE_MS - 10).status == "open"
    services.join(create_guest(), evening.id)
    assert evening.wait(0).status == "playing"


def test_it_ends_where_too_few_come_for_a_quarter_of_an_hour(world):
    evening = Evening(world, 1, starts_in=0)
    assert (evening.wait(clock.PATIENCE_MS + 10).status, evening.state.round) == ("ended", 0)


def test_after_an_outage_pages_have_time_to_return_and_it_is_not_given_up(world):
    evening = Evening(world, 3, starts_in=MINUTE)
    world.now += 60 * MINUTE
    clock.GatheringClock().run()
    assert evening.state.status == "open"
    heartbeats.beat(heartbeats.WEB, resuming=True)
    assert evening.wait(1_000, *evening.users[:2]).status == "open"
    assert len(evening.wait(clock.RETURN_MS).seats) == 3


def test_one_that_fails_holds_up_no_other(world, caplog):
    broken, sound = Evening(world, 2, starts_in=0), Evening(world, 2, starts_in=1)
    Gathering.objects.filter(pk=broken.id).update(terms={"size": 9})
    assert sound.wait(10_000).status == "playing"
    assert broken.id in caplog.text


@pytest.mark.parametrize(
    ("repeats", "late_by", "next_day"), [("daily", 0, 14), ("weekly", 0, 20), ("daily", 3, 17)], ids=str
)
def test_a_repeat_is_listed_once_at_the_same_time_of_day_across_a_change_of_clocks(world, repeats, late_by, next_day):
    zone = ZoneInfo("America/Los_Angeles")
    first = datetime(2027, 3, 13, 20, tzinfo=zone)
    world.now = int((first + timedelta(days=late_by)).timestamp() * 1000)
    with dates.by(lambda: first):
        services.schedule(
            name="Giải", arrangement=arrangement(rounds=3), starts_at=first, repeats=repeats, zone=zone.key
        )
    with dates.by(lambda: datetime.fromtimestamp(world.now / 1000, UTC)):
        for _ in range(2):
            clock.GatheringClock().run()
    due, following = Gathering.objects.order_by("starts_at")
    assert following.starts_at == datetime(2027, 3, next_day, 20, tzinfo=zone)
    assert (due.repeats, following.repeats, following.arrangement) == ("", repeats, due.arrangement)
    services.join(create_guest(), following.id)
    assert Gathering.objects.get(pk=following.id).host is None


def test_a_date_that_is_set_back_does_not_lengthen_a_break(world):
    evening = Evening(world, 2, starts_in=0)
    evening.wait(10_000)
    evening.play_out()
    evening.wait(-60 * MINUTE)
    assert evening.wait(clock.RETURN_MS).round == 2
