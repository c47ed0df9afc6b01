"""What a finished deal pays. A point is worth one stake."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from . import penalties
from .cards import SEATS
from .deal import Deal, frozen, places
from .rules import RuleSet
from .scoring_systems import WINNER, Scoring

PaymentKind: TypeAlias = Literal["deal", "place", "cards", "chop", "frozen", "leftovers", "instant_win"]


class Payment(NamedTuple):
    payer: int
    payee: int
    points: int
    kind: PaymentKind


Payments: TypeAlias = tuple[Payment, ...]


def payments(rules: RuleSet, deal: Deal) -> Payments:
    """What is owed, in the order in which it is paid. See `within_means` for a paid table."""
    assert deal.winner is not None
    if deal.instant_win or not rules.scoring.by_points:
        return _alike_from_each(rules.scoring, deal, deal.winner)
    return tuple(payment for payment in _for_points(rules, deal, deal.winner) if payment.points)


def chop_payment(rules: RuleSet, chop: penalties.Chop) -> Payment:
    return Payment(chop.chopped, chop.chopper, rules.scoring.penalty_factor * chop.worth, "chop")


def within_means(owed: Payments, means: Sequence[int]) -> Payments:
    """As really paid, by seats that have only so many points each, and what they receive on the way."""
    left, paid = list(means), []
    for payment in owed:
        if amount := min(payment.points, left[payment.payer]):
            left[payment.payer] -= amount
            left[payment.payee] += amount
            paid.append(payment._replace(points=amount))
    return tuple(paid)


def at_table(rules: RuleSet, deal: Deal, *, earlier: Iterable[Payments], buy_in: int | None) -> Payments:
    """What a deal pays after the earlier ones of its session. Nobody loses more than a buy-in, if there is one."""
    owed = payments(rules, deal)
    return within_means(owed, [buy_in + won for won in totals(earlier, len(deal.hands))]) if buy_in else owed


def before_payments_were_stored(winner: int, instant_win: str | None = None) -> Payments:
    """Of a deal that is known only by its winner."""
    return _alike_from_each(WINNER, Deal((0,) * SEATS, None, instant_win=instant_win), winner)


def points(paid: Iterable[Payment], seat: int) -> int:
    return sum(each.points * ((each.payee == seat) - (each.payer == seat)) for each in paid)


def totals(deals: Iterable[Payments], size: int) -> list[int]:
    """Each seat's points over some deals."""
    won = [0] * size
    for paid in deals:
        for payer, payee, amount, _ in paid:
            won[payer] -= amount
            won[payee] += amount
    return won


def _alike_from_each(scoring: Scoring, deal: Deal, winner: int) -> Payments:
    if deal.instant_win:
        return tuple(Payment(seat, winner, scoring.instant_win, "instant_win") for seat in deal.seats_after(winner))
    return tuple(Payment(seat, winner, scoring.a_seat, "deal") for seat in deal.seats_after(winner))


def _for_points(rules: RuleSet, deal: Deal, winner: int) -> Iterator[Payment]:
    scoring, idle, order = rules.scoring, frozen(rules, deal), list(places(rules, deal))
    others = deal.seats_after(winner)
    for chop in penalties.chops(rules, deal):
        yield chop_payment(rules, chop)
    for seat in idle:
        yield Payment(seat, winner, scoring.frozen, "frozen")
    for rank, amount in enumerate(scoring.by_place[: len(order) // 2]):
        if (seat := order[-1 - rank]) not in idle:
            yield Payment(seat, order[rank], amount, "place")
    for seat in others:
        if seat not in idle:
            yield Payment(seat, winner, scoring.a_card * deal.hands[seat].bit_count(), "cards")
    for seat in others:
        payee = order[order.index(seat) - 1] if scoring.plays_on and seat not in idle else winner
        yield Payment(seat, payee, scoring.penalty_factor * penalties.leftovers(rules, deal.hands[seat]), "leftovers")
