"""A finished deal, played through the engine again."""

from tables.engine.deal import Deal
from tables.engine.rules import RULE_SETS
from tables.models import FinishedDeal
from tables.storage import records


def positions(finished: FinishedDeal) -> list[Deal]:
    before = FinishedDeal.objects.filter(table=finished.table_id, number=finished.number - 1).first()
    return records.replay(RULE_SETS[finished.table.rules], finished.record, before.record if before else None)
