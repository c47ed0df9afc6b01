"""python -m tests.bench.costs [CHECKOUT...]: a second start, memory, and the CPU of a new guest and of each request.

Each checkout needs `make install`; the default is this one. Memory is the PSS of the whole process tree, once three
experts have played a deal. CPU is that of the whole tree too, over requests made one by one.
"""

import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.site import ROOT, Site

GUESTS = 300
REQUESTS = 500
STARTS = 3


def cpu_ms(site, times, work):
    def spent():
        return sum(sum(process.cpu_times()[:2]) for process in site.family())

    for _ in range(8):
        work()
    before = spent()
    for _ in range(times):
        work()
    return round(1000 * (spent() - before) / times, 2)


def seconds_to_start(site):
    site.stop()
    began = time.monotonic()
    site.start(wait=False)
    with httpx.Client(verify=False) as client:
        while True:
            try:
                if client.get(f"{site.url}/healthz").status_code == 200:
                    return round(time.monotonic() - began, 2)
            except httpx.TransportError:
                pass
            time.sleep(0.05)


def memory_mb(site):
    while max(process.cpu_percent(0.5) for process in site.family()) > 30:  # the expert is being loaded
        pass
    client = site.guest()
    table_id, [seat] = site.table([client])
    client.post(f"/api/tables/{table_id}/bots/", level="expert")
    seat.play_on(lambda state: state["result"])
    client.post(f"/api/tables/{table_id}/leave/")
    seat.until(lambda state: state["status"] == "settled")
    client.http.get("/")
    return [process.memory_full_info().pss >> 20 for process in site.family()]


def seating(site):
    """The three requests and the socket that bring a stranger to a seat, four to a table."""
    sockets, tables = [], []

    def seat_a_guest():
        client = site.guest()
        path = f"/api/tables/{tables[-1]}/join/" if len(sockets) % 4 else "/api/tables/"
        tables.append(client.post(path)["id"])
        sockets.append(client.socket(tables[-1]))
        sockets[-1].receive("state")

    cost = cpu_ms(site, GUESTS, seat_a_guest)
    for socket in sockets:
        socket.close()
    return cost


def requests(site):
    stranger, player = site.stranger().http, site.player().http
    style = re.search(r"/static/site/site\.\w+\.css", stranger.get("/").text)[0]
    asked = {
        "strangers_me": lambda: stranger.get("/api/me/"),
        "players_me": lambda: player.get("/api/me/"),
        "lobby_page": lambda: player.get("/"),
        "lobby_poll": lambda: player.get("/", headers={"HX-Request": "true"}),
        "words": lambda: player.get("/words.js"),
        "static_file": lambda: stranger.get(style),
    }
    return {
        f"{name}_ms": cpu_ms(site, REQUESTS, lambda ask=ask: ask().raise_for_status()) for name, ask in asked.items()
    }


def main(*checkouts):
    for checkout in map(Path, checkouts or [ROOT]):
        command = (str(checkout / ".venv/bin/python"), str(checkout / "manage.py"))
        with (
            tempfile.TemporaryDirectory() as folder,
            Site(folder, command=command, TIENLEN_TURN_SECONDS="3600") as site,
        ):
            memory_mb(site)
            starts = [seconds_to_start(site) for _ in range(STARTS)]
            memory = memory_mb(site)
            figures = {"start_s": statistics.median(starts), "memory_mb": sum(memory), "by_process": memory}
            print(json.dumps({"checkout": str(checkout), **figures, "new_guest_ms": seating(site), **requests(site)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
