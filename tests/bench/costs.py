"""python -m tests.bench.costs [CHECKOUT...]: a second start, memory, and the CPU of a new guest and of each request.

Each checkout needs `make install`; the default is this one. Memory is the PSS of the whole process tree, once three
experts have played a deal. CPU is that of the whole tree too, over requests made one by one. The checkouts take turns
at starts and at batches of requests, so that a change in the machine's speed falls on all alike.
"""

import json
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import httpx

from tests.support.site import ROOT, Site

STARTS = 5
BATCHES = 15
BATCH = 20


def batch_cpu_ms(site, work):
    def spent():
        return sum(sum(process.cpu_times()[:2]) for process in family)

    family = site.family()
    before = spent()
    for _ in range(BATCH):
        work()
    return 1000 * (spent() - before) / BATCH


def seconds_to_start(site):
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
    site.experts_play_a_deal()
    site.guest().http.get("/")
    return [process.memory_full_info().pss >> 20 for process in site.family()]


def kinds_of_work(site, stack):
    stranger, player, tables = site.stranger().http, site.player().http, []
    style = re.search(r"/static/site/\w+\.\w+\.css", stranger.get("/").text)[0]

    def seat_a_guest():
        """The three requests and the socket that bring a stranger to a seat, four to a table."""
        client = site.guest()
        tables.append(client.post(f"/api/tables/{tables[-1]}/join/" if len(tables) % 4 else "/api/tables/")["id"])
        stack.enter_context(closing(client.socket(tables[-1]))).receive("state")

    return {
        "new_guest": seat_a_guest,
        "strangers_me": lambda: stranger.get("/api/me/").raise_for_status(),
        "players_me": lambda: player.get("/api/me/").raise_for_status(),
        "lobby_page": lambda: player.get("/").raise_for_status(),
        "static_file": lambda: stranger.get(style).raise_for_status(),
    }


def by_turns(sites, times, measure):
    """Each site's results."""
    return dict(zip(sites, zip(*([measure(site) for site in sites] for _ in range(times)), strict=True), strict=True))


def start_and_stop(site):
    time.sleep(3)  # or the last run's heartbeat would pass for this one's
    try:
        return seconds_to_start(site)
    finally:
        site.stop()


def main(*checkouts):
    with ExitStack() as stack:
        figures = {}
        for checkout in map(Path, checkouts or [ROOT]):
            command = (str(checkout / ".venv/bin/python"), str(checkout / "manage.py"))
            site = Site(
                stack.enter_context(tempfile.TemporaryDirectory()), command=command, TIENLEN_TURN_SECONDS="3600"
            )
            figures[site] = {"checkout": str(checkout)}
            for start in ("first", "second"):
                with site:  # alone, as PSS shares a library out among all who have it loaded
                    memory = memory_mb(site)
                figures[site][f"{start}_start_mb"] = sum(memory)
            figures[site]["by_process"] = memory
        for site, seconds in by_turns(figures, STARTS, start_and_stop).items():
            figures[site]["start_s"] = statistics.median(seconds)

        work = {site: kinds_of_work(stack.enter_context(site), stack) for site in figures}
        for each in figures:
            memory_mb(each)  # so that nothing is still loading
        for kind in work[site]:
            costs = by_turns(figures, 1 + BATCHES, lambda site, kind=kind: batch_cpu_ms(site, work[site][kind]))
            for site, (_warming_up, *batches) in costs.items():
                figures[site][f"{kind}_ms"] = round(statistics.mean(batches), 1)
        print(*map(json.dumps, figures.values()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
