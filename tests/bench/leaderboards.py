"""python -m tests.bench.leaderboards: each board on the real `serve`, with 100,000 players, as the last of them."""

import json
import random
import statistics
import tempfile

from tests.support.site import Site

PLAYERS = 100_000


def fill():
    """Runs inside the site, once one real player has signed up."""
    from accounts.models import User
    from tables import timing
    from tables.models import Rating, Winnings
    from tables.ranking.ratings import week_of

    chance, week, viewer = random.Random(1), week_of(timing.now_ms()), User.objects.get().pk
    User.objects.bulk_create(User(username=f"player {n}", name_key=f"player {n}") for n in range(PLAYERS - 1))
    ids = list(User.objects.values_list("pk", flat=True))

    def score(user):
        return -5_000 if user == viewer else round(chance.gauss(1_500, 150))

    Rating.objects.bulk_create(
        Rating(user_id=user, rules=rules, mu=25, sigma=3, points=score(user), sessions=20, opponents=9, week=week)
        for user in ids
        for rules in ("standard", "southern")
    )
    Winnings.objects.bulk_create(
        Winnings(user_id=user, week=period, chips=100 * score(user)) for user in ids for period in (0, week)
    )


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        client = site.player()
        site.manage("shell", "-c", "from tests.bench.leaderboards import fill; fill()").check_returncode()
        for query in (f"by={by}&period={period}" for by in ("standard", "chips") for period in ("all", "week")):
            pages = [client.http.get(f"/leaderboard/?{query}") for _ in range(9)]
            assert f"You are number {PLAYERS:,}" in pages[0].text
            times = [1000 * page.elapsed.total_seconds() for page in pages]
            print(
                json.dumps({"board": query, "median_ms": round(statistics.median(times)), "max_ms": round(max(times))})
            )


if __name__ == "__main__":
    main()
