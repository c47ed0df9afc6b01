"""The review's expected points against those really won: `python -m tests.bench.calibration_of_points places`.

Four `normal` bots play the scoring's games by turns. It also prints the POINTS_FIT that these deals would give.
"""

import argparse
import random

import numpy as np
from tqdm import tqdm

from tables.bots import arena, levels, review
from tables.engine import scoring
from tables.engine.cards import SEATS
from tables.engine.deal import begin
from tables.engine.games import GAMES
from tables.engine.view import seat_view

BANDS = 8


def rate_deal(rules, rng):
    """For some positions of each seat: the points won, the plain mean, the review's figure, and the fit's terms."""
    *positions, end = arena.play(rules, begin(rules, arena.shuffled_hands(rng)), ["normal"] * SEATS, rng)
    for seat in range(SEATS):
        # Drawn from a fixed range, so that short deals are not favoured.
        for at in (at for at in rng.sample(range(160), 2) if at < len(positions) and positions[at].hands[seat]):
            view = seat_view(rules, positions[at], seat)
            ends, won = (
                review.guessed_ends(view, rng.getrandbits(32)),
                scoring.points(scoring.payments(rules, end), seat),
            )
            yield won, ends.points.mean(), review.outlook_of(view, ends).points, *review.terms_of_the_fit(view, ends)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scoring", choices=review.POINTS_FIT)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    levels.warm_up()
    games = [game.rule_set for game in GAMES.values() if game.scoring == options.scoring]
    deals = (
        (games[n % len(games)], random.Random(f"{options.seed}/{n}")) for n in tqdm(range(options.deals), disable=None)
    )
    rows = np.array([row for deal in deals for row in rate_deal(*deal)])
    for name, column in (("plain mean", 1), ("review", 2)):
        bands = [band.mean(axis=0) for band in np.array_split(rows[rows[:, column].argsort()], BANDS)]
        print(name, "rated → won:", ", ".join(f"{band[column]:+.2f} → {band[0]:+.2f}" for band in bands))
        gap, error = np.mean([abs(band[column] - band[0]) for band in bands]), rows[:, column] - rows[:, 0]
        print(
            f"  mean gap {gap:.2f}, bias {error.mean():+.2f}, root mean square error {np.sqrt(np.mean(error**2)):.3f}"
        )
    fit = np.linalg.lstsq(rows[:, 3:], rows[:, 0] - rows[:, 1])[0]
    print(f"{len(rows)} positions; their own fit is ({fit[0]:.2f}, {fit[1]:.2f})")


if __name__ == "__main__":
    main()
