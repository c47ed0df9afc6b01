"""python -m tests.bench.evenings: a gathering of 64 on its first evening, and after 200 of five rounds each."""

import json
import random
import statistics
import tempfile

from tests.support.site import Site

MEMBERS, EVENINGS, ROUNDS = 64, 200, 5
PAGES = ("", "record/", "record/?evening=all", "evenings/", "standings.csv?evening=all")


def fill():
    """Runs inside the site. Past evenings get copies of one real table, as only their seats' results are read."""
    from gatherings.models import Gathering, Match, Sitting
    from tables.models import Table

    chance, gathering, real = random.Random(1), Gathering.objects.get(), Table.objects.values().first()
    members = list(gathering.members.values_list("pk", flat=True))
    Match.objects.update(evening=EVENINGS + 1)
    for evening in range(1, EVENINGS + 1):
        places = [(f"{evening:04}{n:03}{t:03}", n, t) for n in range(1, ROUNDS + 1) for t in range(MEMBERS // 4)]
        Table.objects.bulk_create(Table(**real | {"id": id, "status": "settled", "due_at": None}) for id, *_ in places)
        Match.objects.bulk_create(
            Match(table_id=id, gathering=gathering, evening=evening, round=n, number=t + 1, over=True)
            for id, n, t in places
        )
        Sitting.objects.bulk_create(
            Sitting(match_id=id, member_id=members[4 * t + seat], seat=seat, points=chance.randint(-9, 9), **counts)
            for id, _, t in places
            for seat in range(4)
            for counts in [{"deals": 4, "wins": 1, "chops": 0, "frozen": 0, "twos": 1}]
        )
    Gathering.objects.update(evening=EVENINGS + 1)


def count_queries():
    """Runs inside the site."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from gatherings.models import Gathering

    client, link = Client(headers={"host": "localhost"}), f"/gatherings/{Gathering.objects.get().pk}/"
    client.get(link)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(link).status_code == 200
    print(len(queries))


def inside(site, function):
    done = site.manage("shell", "--no-imports", "-c", f"from tests.bench.evenings import *; {function}()")
    done.check_returncode()
    return done.stdout.strip()


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        host, *others = clients = [site.guest() for _ in range(MEMBERS)]
        path = f"/gatherings/{host.post('/api/gatherings/', name='Club', timed=False)['id']}/"
        for client in others:
            client.post(f"/api{path}join/")
        sockets = [client.socket(path.split("/")[2], at="gatherings") for client in clients]
        host.post(f"/api{path}round/")
        for evenings in (0, EVENINGS):
            if evenings:
                inside(site, "fill")
            for resting in (True, False):
                before = sockets[0].bytes_read
                version = others[0].post(f"/api{path}rest/", resting=resting)["version"]
                sockets[0].until(lambda state, version=version: state["version"] >= version)
            times = {
                f"{page or 'page'} ms": round(
                    statistics.median(1000 * host.http.get(path + page).elapsed.total_seconds() for _ in range(9))
                )
                for page in PAGES
            }
            costs = {"queries": int(inside(site, "count_queries")), "update_bytes": sockets[0].bytes_read - before}
            print(json.dumps({"evenings": evenings, **costs, **times}))


if __name__ == "__main__":
    main()
