"""A finished deal, played through the engine again."""

from .engine import deal as deals
from .engine.cards import parse
from .engine.deal import Deal, Move
from .engine.rules import RULE_SETS
from .models import FinishedDeal


def positions(finished: FinishedDeal) -> list[Deal]:
    """The deal as dealt, and after each move. Raises IllegalMove if its record breaks a rule."""
    rules = RULE_SETS[finished.table.rules]
    # Who leads may depend on how the deal before ended.
    before = FinishedDeal.objects.filter(table=finished.table_id, number=finished.number - 1).first()
    previous = Deal((), None, winner=before.winner, instant_win=before.record["instant_win"]) if before else None
    steps = [deals.begin(rules, tuple(map(parse, finished.record["hands"])), previous)]
    for move in finished.record["moves"]:
        steps.append(deals.make(rules, steps[-1], Move(move["seat"], parse(move["cards"]), move["by"])))
    return steps
