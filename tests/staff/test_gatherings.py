from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from gatherings import clock
from gatherings.models import Gathering
from plumbing import dates
from staff.models import StaffAction
from tests.support.evening import Evening

LIST = "/admin/gatherings/gathering/"


def form(**changes):
    tomorrow = timezone.now().date() + timedelta(days=1)
    when = {"starts_at": f"{tomorrow}T20:00", "zone": "Asia/Ho_Chi_Minh", "repeats": "weekly"}
    return {"name": "Giải Đêm <b>", "rounds": 5, "game": "places", "size": 4, "seating": "split"} | when | changes


def test_a_manager_schedules_a_weekly_tournament_in_their_own_time_and_ends_the_series(manager, client):
    page = manager.post(LIST + "schedule/", form(), follow=True)
    made = Gathering.objects.get()
    assert made.starts_at == datetime.combine(timezone.now().date() + timedelta(days=1), time(13), UTC)
    assert (made.is_tournament, made.repeats, made.host) == (True, "weekly", None)
    assert "Giải Đêm &lt;b&gt;" in page.text
    assert made.id in client.get("/").text
    assert [made.id in manager.get(LIST, {"q": typed}).text for typed in ("giai dem", "other")] == [True, False]
    for _ in range(2):
        manager.post(f"{LIST}{made.id}/end/", {"reason": "no longer"})
    made.refresh_from_db()
    assert (made.status, made.repeats, made.due_at) == ("ended", "", None)
    assert list(StaffAction.objects.order_by("pk").values_list("kind", "gathering")) == [
        ("schedule", made.id),
        ("end", made.id),
    ]
    assert made.id in manager.get("/admin/tienlen_site/staffaction/").text


@pytest.mark.parametrize(
    "wrong", [{"starts_at": "2020-01-01T20:00"}, {"length": 13}, {"name": "x" * 61}, {"zone": "Mars"}]
)
def test_a_mistake_is_named_and_the_form_is_kept(manager, wrong):
    page = manager.post(LIST + "schedule/", form(**wrong))
    assert page.context["form"].errors
    assert not Gathering.objects.exists()


def test_staff_end_anyones_gathering(manager, world):
    evening = Evening(world, 2)
    evening.start()
    manager.post(f"{LIST}{evening.id}/end/", {"reason": "its name"})
    assert evening.state.status == "ended"


def test_back_and_schedule_again_makes_no_second_series_and_the_first_can_be_edited(manager):
    manager.post(LIST + "schedule/", form())
    assert "scheduled already" in manager.post(LIST + "schedule/", form(rounds=6, zone="UTC")).text
    edit = f"{LIST}{Gathering.objects.get().pk}/edit/"
    shown = manager.get(edit).context["form"].initial
    assert shown.items() >= form().items()
    changes = {"starts_at": form()["starts_at"].replace("20:00", "21:15"), "rounds": 6, "repeats": "daily"}
    manager.post(edit, shown | changes | {"turn_seconds": ""})
    made = Gathering.objects.get()
    assert (made.rounds, made.repeats, made.due_at) == (6, "daily", made.starts_at.timestamp() * 1000)
    assert "21:15</time>, Asia/Ho Chi Minh" in manager.get(LIST).text


def test_a_daily_tournament_at_a_time_that_the_clocks_skip_returns_to_it(manager, world):
    zone = ZoneInfo("America/Los_Angeles")
    with dates.by(lambda: datetime(2031, 3, 7, tzinfo=UTC)):
        manager.post(LIST + "schedule/", form(starts_at="2031-03-08T02:30", zone=zone.key, repeats="daily"))
    for _ in range(3):
        due = Gathering.objects.get(repeats="daily")
        world.now = due.due_at
        with dates.by(lambda due=due: due.starts_at):
            clock.GatheringClock().run()
    starts = Gathering.objects.order_by("starts_at").values_list("starts_at", flat=True)
    assert [f"{at.astimezone(zone):%d %H:%M}" for at in starts] == ["08 02:30", "09 03:30", "10 02:30", "11 02:30"]
