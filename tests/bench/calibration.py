"""How often positions that the review rates at some chance are won: `python -m tests.bench.calibration normal`."""

import argparse
import random
import time
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from tqdm import tqdm

from tables.bots import arena, levels, review
from tables.engine.cards import SEATS
from tables.engine.deal import begin
from tables.engine.rules import RULE_SETS, RuleSet
from tables.engine.view import seat_view


class Rating(NamedTuple):
    chance: float
    won: bool
    ms: float
    faulted: bool | None = None  # for a move with a choice: whether another was called clearly better


def rate_deal(rules: RuleSet, seated: list[str], rng: random.Random) -> Iterator[Rating]:
    """Each seat rates a few positions: with `weigh_move` where it moved next, and with `outlook` elsewhere."""
    *positions, end = arena.play(rules, begin(rules, arena.shuffled_hands(rng)), seated, rng)
    # Drawn from a fixed range: "one of this deal's positions" would favour short deals, and so their winners.
    for seat in range(SEATS):
        for at in rng.sample(range(120), 3):
            if at >= len(positions):
                continue
            view, move, seed = seat_view(rules, positions[at], seat), end.moves[at], rng.getrandbits(32)
            started, faulted = time.thread_time(), None
            if move.seat == seat:
                (chance, _), better = review.weigh_move(view, move.cards, seed)
                faulted = better is not None if view.legal else None
            else:
                chance = review.outlook(view, seed).chance
            yield Rating(chance, end.winner == seat, 1000 * (time.thread_time() - started), faulted)


def report(ratings: list[Rating]) -> None:
    print("| rated | positions | mean rating | won |\n|---|---|---|---|")
    error = 0.0
    for tenth in range(11):
        if band := [rating for rating in ratings if round(10 * rating.chance) == tenth]:
            rated, won = fmean(rating.chance for rating in band), fmean(rating.won for rating in band)
            error += abs(rated - won) * len(band) / len(ratings)
            print(f"| near {10 * tenth}% | {len(band)} | {rated:.1%} | {won:.1%} |")
    brier = fmean((rating.chance - rating.won) ** 2 for rating in ratings)
    print(f"{len(ratings)} positions; mean gap {100 * error:.1f} points; Brier score {brier:.4f}")
    if choices := [rating.faulted for rating in ratings if rating.faulted is not None]:
        print(f"Another move was clearly better in {fmean(choices):.1%} of {len(choices)} choices")
    times = sorted(rating.ms for rating in ratings)
    print(
        f"CPU a call: mean {fmean(times):.1f} ms, 99% under {times[len(times) * 99 // 100]:.0f}, most {times[-1]:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", choices=levels.LEVELS, help="plays all four seats")
    parser.add_argument("--rules", choices=RULE_SETS, default="standard")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    levels.warm_up()
    rules, seated = RULE_SETS[options.rules], [options.bot] * SEATS
    deals = (random.Random(f"{options.seed}/{number}") for number in tqdm(range(options.deals), unit="deal"))
    report([rating for rng in deals for rating in rate_deal(rules, seated, rng)])


if __name__ == "__main__":
    main()
