from itertools import count

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from ledger.models import Transfer
from staff import flows
from staff.dashboard import overview
from tables.models import Table
from tests.support.world import new_player
from tienlen_site.maintenance import audit, demo


def test_the_demo_plays_real_sessions_over_past_days(db, monkeypatch):
    monkeypatch.setattr(demo, "DAYS", 3)
    staff = new_player(demo.NAMES[0], is_staff=True)
    flows.fold()  # as on a site that has been running empty
    call_command("demo")
    assert list(audit.faults()) == []
    assert set(Table.objects.values_list("status", flat=True)) == {"settled"}
    assert [user for user in User.objects.all() if user.has_usable_password()] == [staff]
    assert demo.DUMPER in [flow.giver.username for flow in flows.largest()]
    assert len(flows.largest()) > 3  # more than that last session's
    assert sum(map(bool, overview.play()["charts"][0].by_day.values())) >= 3
    assert Transfer.objects.dates("at", "day").count() >= 3


def test_the_demo_refuses_a_site_that_has_players(db):
    new_player()
    with pytest.raises(CommandError, match="has players"):
        call_command("demo")
    assert User.objects.count() == 1


def test_an_interrupted_demo_goes_on_and_a_finished_one_is_refused(db, monkeypatch):
    monkeypatch.setattr(demo, "DAYS", 3)
    session, played = demo._session, count()

    def interrupted(*arguments, **options):
        if next(played) == 1:
            raise KeyboardInterrupt
        session(*arguments, **options)

    monkeypatch.setattr(demo, "_session", interrupted)
    with pytest.raises(KeyboardInterrupt):
        demo.fill()
    assert demo.fill() == (len(demo.NAMES) + 1, Table.objects.count())
    assert (list(audit.faults()), Table.objects.dates("created_at", "day").count() >= 3) == ([], True)
    with pytest.raises(CommandError, match="has players"):
        demo.fill()
