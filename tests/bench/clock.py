"""python -m tests.bench.clock [TABLES] [SECONDS]: how late timeouts and easy bots' moves reach a player.

Each table has one person and three easy bots, at the default pace. The person moves after about a second, but lets
one turn in five run out. Lateness runs from when the move was due, by the state's `ms_left`, until its state arrives.
"""

import asyncio
import json
import random
import sys
import tempfile
import time
from collections import defaultdict

from websockets.asyncio.client import connect

from tests.support.site import Site, is_my_turn, simple_move

TURN, BOT = 15.0, 1.0
WARM_UP = 16


async def sit(client, table_id, late, chance):
    cookies = "; ".join(f"{name}={value}" for name, value in client.http.cookies.items())
    url = f"ws{client.url[4:]}/ws/tables/{table_id}/"
    async with connect(url, origin=client.url, additional_headers={"Cookie": cookies}, proxy=None) as socket:
        turn = deadline = None
        may_time_out = True
        async for text in socket:
            now, state = time.monotonic(), json.loads(text)
            if state["type"] != "state" or (state["turn"] or {}).get("id") == turn:
                continue
            if turn and (by := state["last"]["by"]) != "player":
                late[by].append(1000 * (now - (deadline if by == "timeout" else deadline - TURN + BOT)))
            turn = state["turn"] and state["turn"]["id"]
            deadline = turn and now + state["turn"]["ms_left"] / 1000
            if is_my_turn(state):
                # Never twice in a row, which would mark the seat away.
                may_time_out = not (may_time_out and chance.random() < 0.2)
                if may_time_out:
                    await asyncio.sleep(0.5 + chance.random())
                    await socket.send(json.dumps(simple_move(state)))


def open_table(site):
    client = site.guest()
    table_id = client.post("/api/tables/")["id"]
    client.post(f"/api/tables/{table_id}/bots/", level="easy")
    return client, table_id


async def measure(site, tables, seconds):
    late, chance, players = defaultdict(list), random.Random(1), []
    for _ in range(tables):
        players.append(asyncio.create_task(sit(*await asyncio.to_thread(open_table, site), late, chance)))
    await asyncio.sleep(WARM_UP)
    late.clear()
    await asyncio.sleep(seconds)
    assert not any(player.done() for player in players)
    for by, values in late.items():
        values.sort()
        p50, p99 = (round(values[int(share * (len(values) - 1))]) for share in (0.5, 0.99))
        print(json.dumps({"by": by, "moves": len(values), "p50_ms": p50, "p99_ms": p99, "max_ms": round(values[-1])}))


def main(tables=250, seconds=40):
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, TIENLEN_BOT_SECONDS="", TIENLEN_PAUSE_SECONDS="") as site,
    ):
        asyncio.run(measure(site, tables, seconds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
