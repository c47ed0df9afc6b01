import csv
import gzip
import io
import zlib
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from ledger.models import Transfer
from staff import exports
from staff.models import StaffAction
from staff.services import actions
from tests.support.world import new_player

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]  # another thread reads

BALANCES, TRANSFERS = "/admin/accounts/user/export/", "/admin/ledger/transfer/export/"


@async_to_sync
async def body(response):
    return b"".join([part async for part in response.streaming_content])


def rows(response):
    content = body(response)
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_balances_keep_vietnamese_and_count_held_chips(manager, world):
    world.table([new_player("Nguyễn Đức")], stake=100)
    (row,) = rows(manager.get(BALANCES, {"q": "duc"}))
    assert (row["name"], row["balance"], row["held"], row["status"]) == ("Nguyễn Đức", "9300", "700", "active")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_what_looks_like_a_formula_stays_text(manager, text):
    staff, player = new_player(f"{text} too"), new_player(text)
    User.objects.filter(pk=player.pk).update(email=f"{text}@example.org")
    actions.adjust(staff, player, amount=-5, reason=f'{text}, "quoted"', key=uuid4())
    balance, (adjustment, welcome, *_) = rows(manager.get(BALANCES))[0], rows(manager.get(TRANSFERS))
    assert [balance["name"], adjustment["from"], welcome["to"]] == [f"'{text}"] * 3
    assert adjustment["staff"] == f"'{text} too"
    assert (balance["email"], adjustment["reason"]) == (f"'{text}@example.org", f'\'{text}, "quoted"')
    assert (adjustment["to"], adjustment["amount"]) == ("(mint)", "5")


def test_the_filter_applies_and_is_logged(manager, world):
    _, users = world.table(stake=100)
    (row,) = rows(manager.get(TRANSFERS, {"kind": "buy_in", "player": users[1].username}))
    assert (row["from"], row["to"], row["amount"]) == (users[1].username, "(escrow)", "700")
    line = StaffAction.objects.get()
    assert (line.kind, line.staff, line.player, line.detail) == (
        "export",
        manager.user,
        users[1],
        "transfers, kind buy_in",
    )


def test_rows_are_read_as_they_are_sent_and_each_comes_once(manager, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 2)
    for _ in range(4):
        new_player()
    with CaptureQueriesContext(connection) as queries:
        response = manager.get(TRANSFERS)
    assert response.is_async
    assert not [query for query in queries if 'FROM "ledger_transfer"' in query["sql"]]
    assert [int(row["id"]) for row in rows(response)] == sorted(Transfer.objects.values_list("pk", flat=True))[::-1]


def test_a_zipped_export_is_one_gzip_member(manager):
    zipped = body(manager.get(TRANSFERS, headers={"Accept-Encoding": "gzip, br"}))
    first_member = zlib.decompressobj(wbits=31).decompress(zipped)
    assert first_member == gzip.decompress(zipped) == body(manager.get(TRANSFERS))
