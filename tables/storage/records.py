"""A finished deal as it is stored and given out, with nothing left to hide."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from tables.engine import deal as deals
from tables.engine import scoring
from tables.engine.cards import names_of, parse
from tables.engine.deal import Deal, Move
from tables.engine.rules import STANDARD, RuleSet
from tables.engine.scoring import Payment, Payments
from tables.engine.shuffle import Shuffle, commitment

Json: TypeAlias = dict[str, Any]


def of_deal(number: int, deal: Deal, shuffle: Shuffle, paid: Payments = (), rules: RuleSet = STANDARD) -> Json:
    return {
        "number": number,
        "hands": [names_of(hand) for hand in deal.dealt],
        "moves": [of_move(move) for move in deal.moves],
        "winner": deal.winner,
        "instant_win": deal.instant_win,
        "places": list(deals.places(rules, deal)),
        **({"payments": of_payments(paid)} if paid else {}),
        "shuffle": {
            "commitment": commitment(shuffle.secret),
            "secret": shuffle.secret.hex(),
            "seeds": [seed.hex() for seed in shuffle.seeds],
        },
    }


def of_move(move: Move) -> Json:
    return {"seat": move.seat, "cards": names_of(move.cards), "by": move.by}


def of_payments(paid: Payments) -> list[Json]:
    return [{"from": payer, "to": payee, "points": points, "kind": kind} for payer, payee, points, kind in paid]


def payments_in(record: Json) -> Payments:
    if record.get("payments") is None:
        return scoring.before_payments_were_stored(record["winner"], record["instant_win"])
    return tuple(Payment(each["from"], each["to"], each["points"], each["kind"]) for each in record["payments"])


def complete(record: Json) -> Json:
    """With what an earlier release did not store."""
    return {"places": [record["winner"]], **record, "payments": of_payments(payments_in(record))}


def nets(record: Json, stake: int) -> Sequence[int]:
    return [stake * won for won in scoring.totals([payments_in(record)], len(record["hands"]))]


def replay(rules: RuleSet, record: Json, before: Json | None) -> list[Deal]:
    """The deal as dealt, and after each move. Raises IllegalMove if its record breaks a rule."""
    # Who leads may depend on how the deal before ended.
    previous = Deal((), None, winner=before["winner"], instant_win=before["instant_win"]) if before else None
    steps = [deals.begin(rules, tuple(map(parse, record["hands"])), previous)]
    for move in record["moves"]:
        steps.append(deals.make(rules, steps[-1], Move(move["seat"], parse(move["cards"]), move["by"])))
    return steps
