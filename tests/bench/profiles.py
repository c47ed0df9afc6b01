"""python -m tests.bench.profiles: profiles, searches and an export on the real `serve`, with 100,000 players.

Two of them are regulars, who have played 10,000 public sessions together and are last on both boards.
One views the other.
"""

import json
import random
import statistics
import tempfile
import time

import psutil

from tests.support.site import Site

PLAYERS, SESSIONS = 100_000, 10_000
SYLLABLES = ["Nguyễn Trần Lê Phạm Huỳnh Võ Đặng Bùi", "Văn Thị Hữu Minh Ngọc Thanh", "An Bình Đức Hòa Lan Tuấn Vy Yến"]


def fill():
    """Runs inside the site, once the regulars have played one real session, which the others copy."""
    from django.db import transaction

    from accounts import names
    from accounts.models import User
    from ledger.models import Account
    from tables.models import FinishedDeal, Rating, RatingChange, Seat, Table

    chance, table = random.Random(1), Table.objects.get()
    seats, deals, changes = (list(model.objects.all()) for model in (Seat, FinishedDeal, RatingChange))
    typed = [f"{' '.join(chance.choice(each.split()) for each in SYLLABLES)} {n}" for n in range(PLAYERS - 2)]

    def copies(rows, **fields):
        own = [{field.attname: getattr(row, field.attname) for field in row._meta.fields} for row in rows]
        return [type(rows[0])(**each | {"id": None} | fields) for each in own]

    with transaction.atomic():
        wallets = Account.objects.bulk_create(Account(kind="wallet", owner=f"bench {n}") for n in range(len(typed)))
        users = User.objects.bulk_create(
            User(username=name, name_key=names.key(name), plain_name=names.plain(name), wallet=wallet)
            for name, wallet in zip(typed, wallets, strict=True)
        )
        Rating.objects.bulk_create(copies(list(Rating.objects.all()), rules="southern"))
        Rating.objects.update(points=500, sessions=SESSIONS, opponents=9)
        Rating.objects.bulk_create(
            Rating(
                user=user, rules=rules, mu=25, sigma=3, points=round(chance.gauss(1_500, 150)), sessions=20, opponents=9
            )
            for user in users
            for rules in ("standard", "southern")
        )
        for id in (f"{n:010}" for n in range(SESSIONS - 1)):
            Table.objects.bulk_create(copies([table], id=id, state=table.state.replace(table.id, id)))
            for rows in (seats, deals, changes):
                type(rows[0]).objects.bulk_create(copies(rows, table_id=id))


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        viewer, regular = site.player(), site.player("Regular")
        table_id, [socket, _] = site.table([viewer, regular])
        viewer.post(f"/api/tables/{table_id}/bots/", level="easy")
        regular.post(f"/api/tables/{table_id}/leave/")
        socket.play_on()
        site.stop()
        site.manage("shell", "-c", "from tests.bench.profiles import fill; fill()").check_returncode()
        site.start()
        searches = [f"/players/?q={typed}" for typed in ("duc", "n", "Trần Yến 999", "nobody")]
        for path in ["/players/Regular/", "/players/Regular/?page=400", "/api/players/Regular/", "/me/", *searches]:
            times = [1000 * viewer.http.get(path).raise_for_status().elapsed.total_seconds() for _ in range(9)]
            print(json.dumps({"path": path, "median_ms": round(statistics.median(times)), "max_ms": round(max(times))}))
        web = psutil.Process(site.children("daphne")[0].pid)
        began, before = time.monotonic(), web.memory_info().rss
        with viewer.http.stream("GET", "/api/players/Regular/deals/") as reply:
            sizes = [web.memory_info().rss for number, _ in enumerate(reply.iter_lines()) if number % 1_000 == 0]
        grown = round((max(sizes) - before) / 2**20)
        print(
            json.dumps(
                {"thousands_of_deals": len(sizes), "seconds": round(time.monotonic() - began), "grown_mb": grown}
            )
        )


if __name__ == "__main__":
    main()
