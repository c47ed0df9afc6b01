import json
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from tables.engine.session import new_terms
from tables.models import FinishedDeal
from tables.record_field import packed, unpacked

pytestmark = pytest.mark.both_databases


def test_a_record_is_stored_in_under_a_quarter_of_the_room_and_reads_as_it_was(world):
    world.play(world.table(1, bots="easy", rules="southern", terms=new_terms("places"))[0])
    records = [deal.record for deal in FinishedDeal.objects.all()]
    with connection.cursor() as cursor:
        cursor.execute("SELECT SUM(LENGTH(CAST(record AS text))) FROM tables_finisheddeal")
        assert cursor.fetchone()[0] * 4 < len(json.dumps(records))
    assert [unpacked(packed(record)) for record in records] == records

    [packing] = Path("tables/migrations").glob("0014_*.py")
    import_module(f"tables.migrations.{packing.stem}").unpack_records(apps, None)
    assert [deal.record for deal in FinishedDeal.objects.filter(record__has_key="moves")] == records

    # What the packing cannot hold is kept whole.
    shuffle, deal = records[0]["shuffle"], FinishedDeal.objects.first()
    for odd in (
        {"shuffle": shuffle | {"commitment": "00"}},
        {"moves": [{"seat": 0, "cards": ["10S"], "by": "bot"}]},
        {"hands": None},
    ):
        deal.record = records[0] | odd
        deal.save()
        assert FinishedDeal.objects.get(pk=deal.pk).record == records[0] | odd
