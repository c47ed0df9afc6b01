"""Seeded deals between bots, and what one of them won."""

import math
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tables.engine import scoring
from tables.engine.cards import HAND_SIZE, NAMES, SEATS, Cards, gather
from tables.engine.deal import Deal, Move, begin, make
from tables.engine.rules import RuleSet
from tables.engine.terms import Terms
from tables.engine.view import SeatView, seat_view

from . import levels, outsiders

Z_95 = 1.96
RULE_SHEET = Terms()

Chooser = Callable[[str, SeatView, int], Cards]


@dataclass(slots=True)
class Score:
    deals: int = 0
    wins: int = 0
    move_ms: list[float] = field(default_factory=list)  # CPU time of each move, forced ones included
    points: list[int] = field(default_factory=list)  # of each deal

    @property
    def win_rate(self) -> float:
        return self.wins / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays within 0 and 1 however few the deals."""
        pull = Z_95**2 / self.deals
        centre = self.win_rate + pull / 2
        spread = math.sqrt(pull * self.win_rate * (1 - self.win_rate) + pull**2 / 4)
        return max(0.0, (centre - spread) / (1 + pull)), min(1.0, (centre + spread) / (1 + pull))

    @property
    def points_per_deal(self) -> float:
        return statistics.fmean(self.points)

    @property
    def points_interval(self) -> tuple[float, float]:
        """95%, by the normal curve, and so too narrow for a handful of deals."""
        spread = Z_95 * statistics.pstdev(self.points) / math.sqrt(max(1, len(self.points) - 1))
        return self.points_per_deal - spread, self.points_per_deal + spread

    @property
    def ms_per_move(self) -> float:
        return sum(self.move_ms) / max(1, len(self.move_ms))

    @property
    def slowest_move_ms(self) -> float:
        return max(self.move_ms, default=0.0)


def shuffled_hands(rng: random.Random) -> tuple[Cards, ...]:
    deck = rng.sample(range(len(NAMES)), len(NAMES))
    return tuple(gather(deck[HAND_SIZE * seat : HAND_SIZE * (seat + 1)]) for seat in range(SEATS))


def play(
    rules: RuleSet, deal: Deal, seated: Sequence[str], rng: random.Random, choose: Chooser = levels.choose
) -> Iterator[Deal]:
    """Every position of a deal between bots, from the given one to the last."""
    yield deal
    while (seat := deal.turn) is not None:
        move = _cut_in(rules, deal, seated) or Move(
            seat, choose(seated[seat], seat_view(rules, deal, seat), rng.getrandbits(32)), "bot"
        )
        deal = make(rules, deal, move)
        yield deal


def contest(
    rules: RuleSet,
    bot: str,
    rival: str,
    *,
    deals: int,
    seed: int,
    after_deal: Callable[[], object] = lambda: None,
    terms: Terms = RULE_SHEET,
) -> Score:
    """One bot against a table of rivals. Each deal opens as a session's first does, and the bot moves one seat on.

    Each is a level, or a `module:function` that is asked only in its own turn. Raises `outsiders.BadBot`.
    """
    if levels.STRONGEST in (bot, rival):
        levels.warm_up()
    score, rules = Score(), rules.under(terms)

    def timed(level: str, view: SeatView, move_seed: int) -> Cards:
        started = time.thread_time()
        cards = (outsiders.choose if outsiders.is_one(level) else levels.choose)(level, view, move_seed)
        if view.seat == score.deals % terms.size:
            score.move_ms.append(1000 * (time.thread_time() - started))
        return cards

    for number in range(deals):
        # A generator for each deal, so that one seed gives every bot the same cards.
        rng = random.Random(f"{seed}/{number}")
        own = number % terms.size
        seated = [bot if seat == own else rival for seat in range(terms.size)]
        *_, end = play(rules, begin(rules, shuffled_hands(rng)[: terms.size]), seated, rng, timed)
        score.wins += end.winner == own
        score.points.append(scoring.points(scoring.payments(rules, end), own))
        score.deals += 1
        after_deal()
    return score


def _cut_in(rules: RuleSet, deal: Deal, seated: Sequence[str]) -> Move | None:
    if not rules.cuts_in:
        return None
    for seat, level in enumerate(seated):
        may = seat != deal.turn and not outsiders.is_one(level)
        if may and (cards := levels.cut_in(level, seat_view(rules, deal, seat))):
            return Move(seat, cards, "bot")
    return None
