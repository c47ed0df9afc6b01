"""Records in the earlier, packed form are read by the upgrade tests."""

import json

import pytest
from django.db import connection

from tables.engine.session import new_terms
from tables.models import FinishedDeal

pytestmark = pytest.mark.both_databases


def test_a_record_is_stored_in_under_a_third_of_the_room_and_reads_as_it_was(world):
    world.play(world.table(1, bots="easy", rules="southern", terms=new_terms("places"))[0])
    records = [deal.record for deal in FinishedDeal.objects.all()]
    with connection.cursor() as cursor:
        cursor.execute("SELECT SUM(LENGTH(CAST(record AS text))) FROM tables_finisheddeal")
        assert cursor.fetchone()[0] * 3 < len(json.dumps(records))

    deal = FinishedDeal.objects.first()
    deal.record = changed = records[0] | {"moves": [{"seat": 0, "cards": ["10S"], "by": "bot", "stand_in": "normal"}]}
    deal.save()
    assert FinishedDeal.objects.get(pk=deal.pk).record == changed
