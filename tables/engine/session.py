"""A session, which is deals until one seat has won enough, and the terms that a new one gets."""

from dataclasses import dataclass

from . import scoring
from .cards import SEATS
from .terms import Terms, worst_loss

WINS_NEEDED = 3
STAKES = (0, 100, 1_000, 10_000)
BUY_IN_STAKES = worst_loss(WINS_NEEDED, SEATS)


def new_terms() -> Terms:
    return Terms(length=WINS_NEEDED, buy_in=BUY_IN_STAKES)


def buy_in(stake: int) -> int:
    """At a new table. One that exists has its own."""
    return BUY_IN_STAKES * stake


@dataclass(frozen=True, slots=True)
class Session:
    winners: tuple[int, ...] = ()  # of each finished deal

    def after(self, deal_winner: int) -> "Session":
        return Session((*self.winners, deal_winner))

    def wins(self, seat: int) -> int:
        return self.winners.count(seat)

    def winner_under(self, terms: Terms) -> int | None:
        return self.winners[-1] if self.winners and self.wins(self.winners[-1]) == terms.length else None

    # For programs, on the rule sheet's terms. A table knows its own: see `TableState.winner` and `.nets`.

    @property
    def winner(self) -> int | None:
        return self.winner_under(Terms())

    def net(self, seat: int, stake: int) -> int:
        return stake * sum(scoring.points(scoring.before_payments_were_stored(each), seat) for each in self.winners)
