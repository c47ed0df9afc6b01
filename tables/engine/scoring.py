"""What a finished deal pays. A point is worth one stake."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from .deal import Deal
from .terms import Terms


class Payment(NamedTuple):
    payer: int
    payee: int
    points: int
    kind: Literal["deal", "instant_win"]


Payments: TypeAlias = tuple[Payment, ...]


def payments(terms: Terms, deal: Deal) -> Payments:
    """Payers go in turn order from the winner."""
    assert deal.winner is not None
    others = ((deal.winner + later) % terms.size for later in range(1, terms.size))
    return tuple(Payment(seat, deal.winner, 1, "instant_win" if deal.instant_win else "deal") for seat in others)


def before_payments_were_stored(winner: int, instant_win: str | None = None) -> Payments:
    """Of a deal that is known only by its winner."""
    return payments(Terms(), Deal((), None, winner=winner, instant_win=instant_win))


def points(paid: Iterable[Payment], seat: int) -> int:
    return sum(each.points * ((each.payee == seat) - (each.payer == seat)) for each in paid)
