"""python -m tests.bench.busy_experts [TABLES] [SECONDS]: how late the expert is while reviews are asked for.

At each of TABLES paid tables (60) one player, who takes 2 s a move, sits with three experts at the usual pace, and asks
for a review of every deal. A move counts as late if it comes over 2 s after the bot's own pause, as a player sees it.
"""

import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.support.site import Site, is_my_turn

PAUSE_SECONDS, LATE_SECONDS = 1, 2


def play(site, client, until, waits, reviews):
    while time.monotonic() < until:
        table_id, [socket] = site.table([client], stake=100)
        client.post(f"/api/tables/{table_id}/bots/", level="expert")
        with closing(socket):
            turn, since, reviewed = None, 0, 0
            while time.monotonic() < until and (state := socket.receive("state", seconds=90))["status"] != "settled":
                if state["turn"] and turn and state["turn"]["id"] == turn["id"]:
                    continue
                if turn and turn["seat"] != state["you"]["seat"]:
                    waits.append(time.monotonic() - since - PAUSE_SECONDS)
                turn, since = state["turn"], time.monotonic()
                if state["result"] and state["deal"] > reviewed:
                    reviewed = state["deal"]
                    reviews.append((client, f"/api/tables/{table_id}/deals/{reviewed}/review/"))
                    client.post(reviews[-1][1])
                if is_my_turn(state):
                    time.sleep(2)
                    socket.move()


def main(tables="60", seconds="240"):
    pace = {"TIENLEN_BOT_SECONDS": str(PAUSE_SECONDS), "TIENLEN_PAUSE_SECONDS": "4"}
    with tempfile.TemporaryDirectory() as folder, Site(folder, **pace) as site:
        clients, waits, reviews = [site.player() for _ in range(int(tables))], [], []
        until = time.monotonic() + int(seconds)
        with ThreadPoolExecutor(len(clients)) as threads:
            list(threads.map(lambda client: play(site, client, until, waits, reviews), clients))
        waits.sort()
        figures = {
            "bot_moves": len(waits),
            "late_percent": round(100 * sum(wait > LATE_SECONDS for wait in waits) / len(waits), 1),
            "p99_wait_ms": round(1000 * waits[len(waits) * 99 // 100]),
            "reviews_asked": len(reviews),
            "reviews_made": sum(client.get(path)["status"] == "done" for client, path in reviews),
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
