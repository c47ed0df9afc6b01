"""Nobody waits on somebody else's slow work."""

import pytest
from django.contrib.auth.hashers import make_password
from django.core.mail import send_mail
from django.db import connection, transaction
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from accounts.models import User
from accounts.services import create_guest
from tables.models import Seat, Table
from tables.state import encode
from tables.storage import renaming, store
from tests.support.forms import sign_up, signed_in
from tests.support.site import PASSWORD
from tests.support.slow_work import MOST_QUERIES

SLOW = {
    "hashing": lambda: make_password("x"),
    "mail": lambda: send_mail("", "", None, ["an@example.org"]),
    "rendering": lambda: render_to_string("parts/pager.html"),
    "a long loop of queries": lambda: [User.objects.exists() for _ in range(MOST_QUERIES)],
}


@pytest.mark.parametrize("work", SLOW)
def test_the_guard_notices_slow_work_in_a_transaction_and_only_there(db, slow_work, work):
    SLOW[work]()
    assert slow_work == []
    with transaction.atomic():
        SLOW[work]()
    assert set(slow_work) == {f"{work} in a transaction"}
    slow_work.clear()


def guest_with_a_past(world, sessions):
    table_id, [guest] = world.table(1, bots="easy")
    state, row = world.play(table_id), Table.objects.values().get(pk=table_id)
    ids = [f"{guest.pk:05}{number:05}" for number in range(sessions - 1)]
    Table.objects.bulk_create(Table(**row | {"id": each, "state": encode(replace(state, id=each))}) for each in ids)
    Seat.objects.bulk_create(Seat(table_id=each, number=0, user=guest, occupied=False, held=0) for each in ids)
    return guest, table_id


@pytest.mark.both_databases
def test_signing_up_and_deleting_cost_the_same_however_many_seats_came_before(world, monkeypatch):
    monkeypatch.setattr("plumbing.site_info.KEPT_SECONDS", 0)  # or a query would come and go with the clock
    sign_up(signed_in(create_guest()), "Lan", "lan@example.org")  # makes the mint
    queries = []
    for name, sessions in (("Hường", 1), ("Thủy", 2 * renaming.BATCH + 5)):
        guest, oldest = guest_with_a_past(world, sessions)
        client = signed_in(guest)
        with CaptureQueriesContext(connection) as signing_up:
            sign_up(client, name, f"{sessions}@example.org")
        queries.append(len(signing_up))
        assert name in client.get(f"/tables/{oldest}/deals/").text
        while renaming.go_on():
            pass
        assert Table.objects.filter(state__contains=name).count() == sessions

        with CaptureQueriesContext(connection) as deleting:
            client.post("/me/delete/", {"password": PASSWORD})
        queries.append(len(deleting))
        assert store.read(oldest).player(0).name == f"Deleted {guest.pk}"
        while renaming.go_on():
            pass
        assert not Table.objects.filter(state__contains=name).exists()
    assert queries[:2] == queries[2:]
