"""How a player tends to fare: against each level of bot, and in their latest deals."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from accounts.models import User
from tables import selectors
from tables.bots.levels import LEVELS
from tables.bots.split import is_reserve
from tables.engine.cards import TWO, TWOS, Cards, parse
from tables.engine.deal import Deal, Move, make
from tables.engine.rules import RuleSet
from tables.models import FinishedDeal, Seat
from tables.storage import records

from .careers import Totals, totals_by

DEALS, SESSIONS = 100, 40


class Habits(NamedTuple):
    """In how many of some deals each thing happened."""

    deals: int = 0
    out_first: int = 0
    frozen: int = 0
    chopped: int = 0
    left_with_a_two: int = 0


def against_bots(user: User) -> dict[str, Totals]:
    """By level, of sessions with no other person."""
    level = Seat.objects.filter(table=OuterRef("table")).exclude(bot="").values("bot")[:1]
    seats = Seat.objects.filter(user=user, deals__gt=0, with_people=False).annotate(level=Subquery(level))
    found = totals_by(seats, "level")
    return {name: found.get(name, Totals()) for name in LEVELS}


def habits(user: User) -> Habits:
    """Of their latest deals, leaving out those that were won as dealt."""
    played = selectors.played(user, list(selectors.history(user).values_list("table", flat=True)[:SESSIONS]))
    deals = FinishedDeal.objects.filter(table__in=played).order_by("-pk")[:DEALS]
    counted = [
        of_deal(played[table].state.rule_set, record, seat)
        for table, record in selectors.records_of(deals)
        for seat in [played[table].seat]
        if record["number"] > played[table].state.player(seat).deals_missed and not record["instant_win"]
    ]
    return added(counted)


def added(deals: Iterable[Habits]) -> Habits:
    return Habits(*map(sum, zip(*deals, strict=True)))


def of_deal(rules: RuleSet, record: records.Json, seat: int) -> Habits:
    own = [parse(move["cards"]) for move in record["moves"] if move["seat"] == seat]
    return Habits(
        deals=1,
        out_first=record["winner"] == seat,
        frozen=any(each["kind"] == "frozen" and each["from"] == seat for each in record["payments"]),
        chopped=any(_chops(rules, cards) for cards in own) and _chopped(rules, record, seat),
        left_with_a_two=bool((parse(record["hands"][seat]) ^ sum(own)) & TWOS),
    )


def _chopped(rules: RuleSet, record: records.Json, seat: int) -> bool:
    """As `penalties.chops`, but in games with no penalties too."""
    deal = Deal(tuple(map(parse, record["hands"])), record["moves"][0]["seat"])
    for move in (Move(each["seat"], parse(each["cards"])) for each in record["moves"]):
        if move.seat == seat and deal.top and deal.hands[deal.top.seat] and _chops(rules, move.cards):
            return True
        deal = make(rules, deal, move)
    return False


def _chops(rules: RuleSet, cards: Cards) -> bool:
    combo = rules.combo(cards) if cards else None
    return combo is not None and combo.rank != TWO and is_reserve(rules, combo)
