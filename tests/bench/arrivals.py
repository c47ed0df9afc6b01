"""python -m tests.bench.arrivals [ARRIVALS] [old]: moves and pages while a crowd signs up and in at once.

At each of 30 tables four guests make a move a second between them. ARRIVALS people (20) then sign up as that many
more sign in, while one client asks for the lobby and /healthz by turns. With `old`, those who sign in have the first
release's PBKDF2 hashes.
"""

import json
import sqlite3
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.support.site import PASSWORD, Site, is_my_turn

TABLES = 30


def keep_playing(sockets, over, moves, refusals):
    while not over.wait(1):
        latest = max(socket.until(lambda state: state["turn"])["turn"]["id"] for socket in sockets)
        for socket in sockets:
            socket.until(lambda state, latest=latest: state["turn"] and state["turn"]["id"] >= latest)
        mover = next(socket for socket in sockets if is_my_turn(socket.state))
        began = time.monotonic()
        mover.move()
        if mover.receive("state", "error")["type"] == "error":
            refusals.append(began)
            continue
        for socket in sockets:
            socket.until(lambda state, mover=mover: state["version"] >= mover.state["version"])
        moves.append((began, time.monotonic() - began))


def keep_browsing(client, over, pages):
    for path in cycle(("/", "/healthz")):
        began = time.monotonic()
        client.http.get(path, timeout=120)
        pages.append((began, time.monotonic() - began))
        if over.wait(0.05):
            return


def main(arrivals="20", hashes="new"):
    with tempfile.TemporaryDirectory() as folder, Site(folder, TIENLEN_TURN_SECONDS="3600") as site:
        regulars = [site.player().name for _ in range(int(arrivals))]
        if hashes == "old":
            with closing(sqlite3.connect(site.data / "tienlen.sqlite3", timeout=20)) as database, database:
                old = PBKDF2PasswordHasher().encode(PASSWORD, "a salt of twenty-two letters")
                database.execute("UPDATE accounts_user SET password = ?", [old])
        tables = [site.table([site.guest() for _ in range(4)])[1] for _ in range(TABLES)]
        crowd = [(site.stranger(), name) for name in regulars for name in (name, None)]
        over, moves, refusals, pages = threading.Event(), [], [], []
        with ThreadPoolExecutor(TABLES + 1 + len(crowd)) as threads:
            running = [threads.submit(keep_browsing, site.stranger(), over, pages)]
            for sockets in tables:
                running.append(threads.submit(keep_playing, sockets, over, moves, refusals))
                time.sleep(1 / TABLES)
            time.sleep(3)
            began = time.monotonic()
            arriving = [threads.submit(client.sign_in if name else client.sign_up, name) for client, name in crowd]
            failed = sum(each.exception() is not None for each in arriving)
            seconds = time.monotonic() - began
            time.sleep(1)
            over.set()
        for each in running:
            each.result()
        moves, pages = ([took for at, took in timed if at + took >= began] for timed in (moves, pages))
        result = {"moves": len(moves), "moves_refused": len(refusals), "arrivals_failed": failed}
        worst = {"worst_move_ms": round(1000 * max(moves)), "worst_page_ms": round(1000 * max(pages))}
        print(json.dumps(result | worst | {"last_arrival_s": round(seconds, 1)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
