"""What a table is made with and keeps, whatever the site's defaults later become."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class House:
    """Southern rules that a private table may do without."""

    instant_wins: bool = True
    winner_leads: bool = True
    pass_locks_out: bool = True
    penalties: bool = True


@dataclass(frozen=True, slots=True)
class Terms:
    """These defaults are how a table with no stored terms reads, so they never change. New ones are in `session`."""

    scoring: Literal["winner"] = "winner"
    size: Literal[4] = 4
    length: int = 3  # deals that a seat must win
    turn_seconds: float | None = None  # None follows the site's setting
    house: House = House()
    buy_in: int = 7  # in stakes

    def __post_init__(self) -> None:
        if (self.scoring, self.size, self.house) != ("winner", 4, House()):
            raise ValueError("The engine plays only four seats, `winner` scoring and every house rule.")
        if self.turn_seconds is not None and self.turn_seconds <= 0:
            raise ValueError("The turn must last some time.")
        if self.length < 1 or self.buy_in < worst_loss(self.length, self.size):
            raise ValueError("The buy-in must cover the worst session.")


def worst_loss(length: int, size: int) -> int:
    """In stakes: to win nothing, while one seat wins the session and each other falls a deal short."""
    return length + (size - 2) * (length - 1)
