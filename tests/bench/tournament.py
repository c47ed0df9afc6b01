"""python -m tests.bench.tournament [MEMBERS] [ROUNDS]: scripted members play a timed tournament, at default settings.

Each holds a socket to the gathering, opens one to each table that it names, and moves after 0.2 s. A member's wait runs
from the moment at which the round was due until the table's first state shows them their seat.
"""

import asyncio
import json
import sys
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from websockets.asyncio.client import connect

from tests.support.site import Site, is_my_turn, simple_move

THINKING_SECONDS = 0.2


def socket_to(client, path):
    url = f"ws{client.url[4:]}/ws/{path}/"
    return connect(url, origin=client.url, additional_headers={"Cookie": client.cookies()}, proxy=None, max_queue=None)


async def states(socket):
    async for text in socket:
        if (message := json.loads(text))["type"] == "state":
            yield message


async def play(client, table_id, due_at, waits):
    async with socket_to(client, f"tables/{table_id}") as socket:
        seated = moved_in = None
        async for state in states(socket):
            if not seated and (seated := state["you"]):
                waits.append(time.monotonic() - due_at)
            if state["status"] != "playing":
                return
            if is_my_turn(state) and state["turn"]["id"] != moved_in:
                moved_in = state["turn"]["id"]
                await asyncio.sleep(THINKING_SECONDS)
                await socket.send(json.dumps(simple_move(state)))


async def take_part(client, gathering_id, waits):
    async with socket_to(client, f"gatherings/{gathering_id}") as socket, asyncio.TaskGroup() as sessions:
        played, due_at = 0, None
        async for state in states(socket):
            if state["status"] == "ended":
                return state
            if state["next_round_in_ms"]:
                due_at = time.monotonic() + state["next_round_in_ms"] / 1000
            if state["round"] > played:
                played = state["round"]
                [table_id] = (member["table"] for member in state["members"] if member["id"] == state["you"])
                sessions.create_task(play(client, table_id, due_at, waits[played]))
    raise ConnectionError("the gathering's socket closed")


async def measure(clients, gathering_id, rounds):
    waits = defaultdict(list)
    end, *_ = await asyncio.gather(*(take_part(client, gathering_id, waits) for client in clients))
    assert {member["sessions"] for member in end["members"]} == {rounds}
    assert sum(member["score"] for member in end["members"]) == 0
    for number, seconds in waits.items():
        seconds.sort()
        figures = {"median_s": seconds[len(seconds) // 2], "worst_s": seconds[-1]}
        print(
            json.dumps(
                {"round": number, "seated": len(seconds)} | {name: round(each, 2) for name, each in figures.items()}
            )
        )


def main(members=64, rounds=3):
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, TIENLEN_BOT_SECONDS="", TIENLEN_PAUSE_SECONDS="") as site,
    ):
        clients = [site.player(), *(site.guest() for _ in range(members - 1))]
        timing = {"starts_at": (datetime.now(UTC) + timedelta(seconds=15)).isoformat(), "rounds": rounds}
        game = {"rules": "southern", "scoring": "places", "length": 1}
        gathering_id = clients[0].post("/api/gatherings/", name="Bench", public=True, **game, **timing)["id"]
        for client in clients[1:]:
            client.post(f"/api/gatherings/{gathering_id}/join/")
        asyncio.run(measure(clients, gathering_id, rounds))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
