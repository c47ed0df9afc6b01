"""Seeded deals between bots, and what one of them won."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tables.engine.cards import HAND_SIZE, NAMES, SEATS, Cards, gather
from tables.engine.deal import Deal, Move, begin, make
from tables.engine.rules import RuleSet
from tables.engine.view import SeatView, seat_view

from . import levels

Z_95 = 1.96

Chooser = Callable[[str, SeatView, int], Cards]


@dataclass(slots=True)
class Score:
    deals: int = 0
    wins: int = 0
    move_ms: list[float] = field(default_factory=list)  # CPU time of each move, forced ones included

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
    rules: RuleSet, bot: str, rival: str, *, deals: int, seed: int, after_deal: Callable[[], object] = lambda: None
) -> Score:
    """One bot against three rivals. Each deal is opened by 3♠, and the bot moves one seat on."""
    if levels.STRONGEST in (bot, rival):
        levels.warm_up()
    score = Score()

    def timed(level: str, view: SeatView, move_seed: int) -> Cards:
        started = time.thread_time()
        cards = levels.choose(level, view, move_seed)
        if view.seat == score.deals % SEATS:
            score.move_ms.append(1000 * (time.thread_time() - started))
        return cards

    for number in range(deals):
        # A generator for each deal, so that one seed gives every bot the same cards.
        rng = random.Random(f"{seed}/{number}")
        seated = [bot if seat == number % SEATS else rival for seat in range(SEATS)]
        *_, end = play(rules, begin(rules, shuffled_hands(rng)), seated, rng, timed)
        score.wins += end.winner == number % SEATS
        score.deals += 1
        after_deal()
    return score


def _cut_in(rules: RuleSet, deal: Deal, seated: Sequence[str]) -> Move | None:
    if not rules.cuts_in:
        return None
    for seat, level in enumerate(seated):
        if seat != deal.turn and (cards := levels.cut_in(level, seat_view(rules, deal, seat))):
            return Move(seat, cards, "bot")
    return None
