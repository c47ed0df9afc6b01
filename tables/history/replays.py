"""A finished deal, played through the engine again."""

from tables.engine.deal import Deal
from tables.engine.rules import RULE_SETS, RuleSet
from tables.models import FinishedDeal
from tables.state import terms_in
from tables.storage import records


def rules_of(finished: FinishedDeal) -> RuleSet:
    return RULE_SETS[finished.table.rules].under(terms_in(finished.table.state))


def positions(finished: FinishedDeal) -> list[Deal]:
    before = FinishedDeal.objects.filter(table=finished.table_id, number=finished.number - 1).first()
    return records.replay(rules_of(finished), finished.record, before.record if before else None)
