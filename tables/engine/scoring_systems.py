"""A way to score is a value, as a rule set is. Stored tables are replayed by these amounts, so they never change."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

ScoringName: TypeAlias = Literal["winner", "places", "cards"]


@dataclass(frozen=True, slots=True)
class Scoring:
    name: ScoringName
    by_points: bool  # the session is a set number of deals; otherwise it is a race to win some
    instant_win: int  # from each other seat
    a_seat: int = 0  # to the winner, from each other seat
    a_card: int = 0  # to the winner, for each card still held
    by_place: tuple[int, ...] = ()  # from last to first, then from next to last to second
    frozen: int = 0  # to the winner, from a seat that played no card. With 0, such a seat plays on.
    penalty_factor: int = 0  # for chops and leftovers

    @property
    def plays_on(self) -> bool:
        """Past the first empty hand, until one seat is left."""
        return bool(self.by_place)


WINNER = Scoring("winner", by_points=False, instant_win=1, a_seat=1)
PLACES = Scoring("places", by_points=True, instant_win=4, by_place=(2, 1), frozen=4, penalty_factor=1)
CARDS = Scoring("cards", by_points=True, instant_win=26, a_card=1, frozen=26, penalty_factor=3)

SCORINGS: dict[str, Scoring] = {scoring.name: scoring for scoring in (WINNER, PLACES, CARDS)}
