"""python -m tests.bench.lobby: the web process's CPU for a signed-in player's poll of a full lobby."""

import json
import tempfile

from tests.support.site import Site

POLLS = 500
TABLES = 40


def main():
    with tempfile.TemporaryDirectory() as folder, Site(folder, TIENLEN_TURN_SECONDS="3600") as site:
        for host in (site.guest() for _ in range(TABLES)):
            host.post(f"/api/tables/{host.post('/api/tables/')['id']}/bots/", level="easy")
        [web], player = site.children("daphne"), site.player()
        before = sum(web.cpu_times()[:2])
        for _ in range(POLLS):
            player.http.get("/", headers={"HX-Request": "true"}).raise_for_status()
        print(json.dumps({"cpu_ms_per_poll": round(1000 * (sum(web.cpu_times()[:2]) - before) / POLLS, 1)}))


if __name__ == "__main__":
    main()
