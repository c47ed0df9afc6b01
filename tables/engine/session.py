"""A session: deals until one seat has won three."""

from dataclasses import dataclass

from .cards import SEATS

WINS_NEEDED = 3
STAKES = (0, 100, 1_000, 10_000)
# The worst session: win nothing while one seat wins three deals and the other two win two each.
BUY_IN_STAKES = WINS_NEEDED + (SEATS - 2) * (WINS_NEEDED - 1)


def buy_in(stake: int) -> int:
    return BUY_IN_STAKES * stake


@dataclass(frozen=True, slots=True)
class Session:
    winners: tuple[int, ...] = ()  # of each finished deal

    def after(self, deal_winner: int) -> "Session":
        return Session((*self.winners, deal_winner))

    def wins(self, seat: int) -> int:
        return self.winners.count(seat)

    def net(self, seat: int, stake: int) -> int:
        """Each deal's winner takes one stake from each other seat."""
        return stake * (SEATS * self.wins(seat) - len(self.winners))

    @property
    def winner(self) -> int | None:
        return self.winners[-1] if self.winners and self.wins(self.winners[-1]) == WINS_NEEDED else None
