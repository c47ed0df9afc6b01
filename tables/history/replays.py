"""A deal, played through the engine again."""

from plumbing.refusal import Refusal
from tables.engine.deal import Deal, make
from tables.engine.rules import RULE_SETS, RuleSet
from tables.models import FinishedDeal
from tables.state import terms_in
from tables.storage import records, visibility


def rules_of(finished: FinishedDeal) -> RuleSet:
    return RULE_SETS[finished.table.rules].under(terms_in(finished.table.state))


def positions(finished: FinishedDeal) -> list[Deal]:
    before = FinishedDeal.objects.filter(table=finished.table_id, number=finished.number - 1).first()
    return records.replay(rules_of(finished), finished.record, before.record if before else None)


def position(table_id: str, number: int, moves: int, user: int | None) -> tuple[RuleSet, Deal]:
    """Of a finished deal, after so many moves, if the user may see it."""
    visibility.read(table_id, user)
    finished = FinishedDeal.objects.filter(table=table_id, number=number).select_related("table").first()
    if finished is None or moves > len(finished.record["moves"]):
        raise Refusal("not_found")
    return rules_of(finished), positions(finished)[moves]


def tricks(rules: RuleSet, deal: Deal) -> list[list[records.Json]]:
    """The moves so far, passes included. They are all that the table has seen."""
    by_start: dict[int, list[records.Json]] = {}
    step = Deal(deal.dealt, deal.moves[0].seat if deal.moves else None)
    for move in deal.moves:
        by_start.setdefault(step.trick_start, []).append(records.of_move(move))
        step = make(rules, step, move)
    return list(by_start.values())
