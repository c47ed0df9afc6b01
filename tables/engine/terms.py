"""What a table is made with and keeps, whatever the site's defaults later become."""

from dataclasses import dataclass, fields

from .cards import SEATS
from .scoring_systems import SCORINGS, ScoringName

SIZES = (SEATS, 3, 2)


@dataclass(frozen=True, slots=True)
class House:
    """Rules that a private table may switch on or off. One that is None is as the rule set has it."""

    instant_wins: bool | None = None
    winner_leads: bool | None = None
    pass_locks_out: bool | None = None
    penalties: bool | None = None
    finish_on_two: bool | None = None
    suited_straights: bool | None = None

    def flags(self) -> dict[str, bool]:
        """Those that are given, by name."""
        return {name: flag for name in HOUSE_RULES if (flag := getattr(self, name)) is not None}


HOUSE_RULES = tuple(field.name for field in fields(House))


@dataclass(frozen=True, slots=True)
class Terms:
    """These defaults are how a table with no stored terms reads, so they never change. New ones are in `session`."""

    scoring: ScoringName = "winner"
    size: int = SEATS
    length: int = 3  # the deals of a session that goes by points; otherwise, those that a seat must win
    turn_seconds: float | None = None  # None follows the site's setting
    house: House = House()
    buy_in: int = 7  # in stakes
    timed: bool = True  # whether a person's turn runs out

    def __post_init__(self) -> None:
        if self.scoring not in SCORINGS or self.size not in SIZES:
            raise ValueError("The engine has no such scoring, or size of table.")
        if self.turn_seconds is not None and self.turn_seconds <= 0:
            raise ValueError("The turn must last some time.")
        if self.length < 1 or self.buy_in < (1 if self.by_points else worst_loss(self.length, self.size)):
            raise ValueError("The buy-in must cover the worst session.")

    @property
    def by_points(self) -> bool:
        return SCORINGS[self.scoring].by_points


def worst_loss(length: int, size: int) -> int:
    """In stakes, of a race: to win nothing, while one seat wins the session and each other falls a deal short."""
    return length + (size - 2) * (length - 1)
