"""python -m tests.bench.daily: a day's board with 100,000 results on the real `serve`, as its last player."""

import json
import random
import tempfile

from tests.support.programs import wait_for
from tests.support.site import Site

PLAYERS, REQUESTS = 100_000, 20


def fill():
    """Runs inside the site, once one real player has finished."""
    from accounts.models import User
    from practice.models import Entry
    from tables.models import Table

    chance, own, table = random.Random(1), Entry.objects.get(), Table.objects.values().get()
    users = User.objects.bulk_create(User(username=f"p {n}", name_key=f"p {n}") for n in range(PLAYERS - 1))
    tables = [f"{user.pk:010}" for user in users]
    Table.objects.bulk_create(Table(**table | {"id": id, "state": "{}"}) for id in tables)
    Entry.objects.bulk_create(
        Entry(challenge=own.challenge, user=user, table_id=id, counts=True, points=own.points + chance.randint(1, 200))
        for user, id in zip(users, tables, strict=True)
    )


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        client = site.player()
        path = f"/api/challenges/{client.get('/api/challenges/daily/?rules=southern&scoring=cards')['id']}/"
        client.socket(client.post(f"{path}play/")["id"]).play_on()
        wait_for(lambda: client.get(path)["par"] is not None, 120)
        site.manage("shell", "-c", "from tests.bench.daily import fill; fill()").check_returncode()
        assert client.get(path)["results"][-1]["place"] == PLAYERS
        [web] = site.children("daphne")
        for address in (path, "/daily/?game=cards"):
            client.http.get(address).raise_for_status()
            before = sum(web.cpu_times()[:2])
            for _ in range(REQUESTS):
                client.http.get(address).raise_for_status()
            print(
                json.dumps({"address": address, "cpu_ms": round(1000 * (sum(web.cpu_times()[:2]) - before) / REQUESTS)})
            )


if __name__ == "__main__":
    main()
