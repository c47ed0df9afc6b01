"""A session: its deals, who has won it, and the terms that a new one may have."""

from collections.abc import Sequence
from dataclasses import dataclass

from .cards import SEATS
from .rules import RuleSet
from .scoring_systems import CARDS, PLACES, SCORINGS, WINNER
from .terms import House, Terms, worst_loss

WINS_NEEDED, MOST_WINS_NEEDED = 3, 5
DEALS, MOST_DEALS = 4, 12  # of a session that goes by points
TURN_SECONDS = range(5, 301)
STAKES = (0, 100, 1_000, 10_000)
BUY_INS_BY_POINTS = {PLACES: 20, CARDS: 70}
USUAL_HOUSE = House()


def new_terms(
    scoring: str = WINNER.name,
    size: int = SEATS,
    *,
    length: int | None = None,
    turn_seconds: float | None = None,
    house: House = USUAL_HOUSE,
    timed: bool = True,
) -> Terms:
    """Today's defaults for whatever is left out, and the buy-in that goes with them."""
    way = SCORINGS[scoring]
    if length is None:
        length = DEALS if way.by_points else WINS_NEEDED
    stakes = BUY_INS_BY_POINTS[way] if way.by_points else worst_loss(length, size)
    return Terms(way.name, size, length, turn_seconds, house, stakes, timed)


def lengths(scoring: str) -> range:
    return range(1, 1 + (MOST_DEALS if SCORINGS[scoring].by_points else MOST_WINS_NEEDED))


def forbidden_term(terms: Terms, rules: RuleSet, *, stake: int, private: bool) -> str | None:
    """The name of the first term that a new table of this kind may not have."""
    usual = new_terms(terms.scoring, terms.size)
    changed = {name for name, _ in terms.house.flags().items() - rules.house.flags().items()}
    allowed = {
        "scoring": SCORINGS[terms.scoring] in rules.scorings,
        "length": terms.length == usual.length or (private and not stake and terms.length in lengths(terms.scoring)),
        "turn_seconds": terms.turn_seconds is None or (private and terms.turn_seconds in TURN_SECONDS),
        "timed": terms.timed or (private and not stake),
        "house": not changed or (private and changed <= set(rules.house_rules)),
    }
    return next((name for name, is_allowed in allowed.items() if not is_allowed), None)


@dataclass(frozen=True, slots=True)
class Session:
    winners: tuple[int, ...] = ()  # of each finished deal

    def after(self, deal_winner: int) -> "Session":
        return Session((*self.winners, deal_winner))

    def wins(self, seat: int) -> int:
        return self.winners.count(seat)

    def scores(self, terms: Terms, points: Sequence[int]) -> Sequence[int]:
        """What the seats are ranked by."""
        return points if terms.by_points else [self.wins(seat) for seat in range(terms.size)]

    def winner(self, terms: Terms, points: Sequence[int] = (), *, for_chips: bool = False) -> int | None:
        """None until the session is over. One for chips is over as soon as a seat has nothing left."""
        if not terms.by_points:
            return self.winners[-1] if self.winners and self.wins(self.winners[-1]) == terms.length else None
        if len(self.winners) < terms.length and not (for_chips and -min(points) >= terms.buy_in):
            return None
        return max(range(terms.size), key=lambda seat: (points[seat], self.wins(seat), -seat))
