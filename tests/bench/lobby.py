"""python -m tests.bench.lobby [LOBBIES]: how soon that many open lobbies (2,000) hear of a new table.

At each of 30 tables four guests make a move a second between them. A quarter of the lobbies are registered players',
half are in Vietnamese, and one in five has a filter. For 20 s a guest makes a table a second, and each lobby is timed
from that request until it has the table's row.
"""

import asyncio
import json
import re
import resource
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from websockets.frames import Frame, Opcode

from tests.bench.arrivals import TABLES, keep_playing
from tests.support.site import Site

NEW_TABLES = 20
ROW = re.compile(rb'<li id=\\"table-(\w{10})')
PING = re.compile(rb"\x89\x0c(.{12})", re.DOTALL)
SIGN_IN_PLAYERS = """
from django.db import transaction
from django.test import Client
from accounts.models import User
with transaction.atomic():
    for number in range({}):
        (client := Client()).force_login(User.objects.create_user(f"reader{{number}}"))
        print(client.session.session_key)
"""


class Lobby(asyncio.Protocol):
    """As little as a client can be, since it shares the machine with the site."""

    def __init__(self, request):
        self.request, self.heard, self.bytes, self.tail = request, {}, 0, b""
        self.drawn, self.lost = asyncio.Event(), False

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self.request)

    def connection_lost(self, error):
        self.lost = True

    def data_received(self, data):
        self.bytes += len(data)
        for table_id in ROW.findall(self.tail + data):
            self.heard.setdefault(table_id.decode(), time.monotonic())
            self.drawn.set()
        self.tail = data[-30:]
        for payload in PING.findall(data):
            self.transport.write(Frame(Opcode.PONG, payload).serialize(mask=True))

    def speak(self):
        self.transport.write(Frame(Opcode.TEXT, b'{"type":"ping"}').serialize(mask=True))


async def open_lobby(site, number, sessions):
    cookie = f"Cookie: sessionid={sessions[number // 4]}\r\n" if number % 4 == 0 else ""
    query = f"language={('en', 'vi')[number // 4 % 2]}{'' if number % 5 else '&stake=0'}"
    request = (
        f"GET /ws/lobby/?{query} HTTP/1.1\r\nHost: 127.0.0.1:{site.port}\r\nOrigin: {site.url}\r\n{cookie}"
        f"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
    )
    loop = asyncio.get_running_loop()
    _, lobby = await loop.create_connection(lambda: Lobby(request.encode()), "127.0.0.1", site.port)
    await lobby.drawn.wait()
    return lobby


async def keep_speaking(lobbies):
    """A page does so after 30 s of silence."""
    while True:
        for second in range(30):
            for lobby in lobbies[second::30]:
                lobby.speak()
            await asyncio.sleep(1)


async def measure(site, count, sessions, moves):
    [web], hosts, lobbies = site.children("daphne"), [site.guest() for _ in range(NEW_TABLES)], []
    speaking, memory, began = asyncio.create_task(keep_speaking(lobbies)), web.memory_info().rss, time.monotonic()
    for first in range(0, count, 250):
        numbers = range(first, min(count, first + 250))
        lobbies += await asyncio.gather(*(open_lobby(site, number, sessions) for number in numbers))
    figures = {"lobbies": count, "seconds_to_open_all": round(time.monotonic() - began, 1)}
    await asyncio.sleep(2)

    made, answers, cpu, began = {}, [], sum(web.cpu_times()[:2]), time.monotonic()
    received = sum(lobby.bytes for lobby in lobbies)
    for host in hosts:
        asked_at = time.monotonic()
        made[(await asyncio.to_thread(host.post, "/api/tables/"))["id"]] = asked_at
        answers.append(time.monotonic() - asked_at)
        await asyncio.sleep(0.93)  # out of step with the site's own second
    seconds = time.monotonic() - began
    figures["web_cores"] = round((sum(web.cpu_times()[:2]) - cpu) / seconds, 2)
    await asyncio.sleep(4)
    speaking.cancel()

    late = [lobby.heard.get(table_id, float("inf")) - at for lobby in lobbies for table_id, at in made.items()]
    took = [took for at, took in moves if at > began]
    figures |= {
        "current_after_s": {"median": round(statistics.median(late), 2), "worst": round(max(late), 2)},
        "lost": sum(lobby.lost for lobby in lobbies),
        "worst_new_table_ms": round(1000 * max(answers)),
        "move_p99_ms": round(1000 * statistics.quantiles(took, n=100)[-1]),
        "bytes_a_lobby_a_second": round((sum(lobby.bytes for lobby in lobbies) - received) / count / seconds),
        "kb_a_lobby": round((web.memory_info().rss - memory) / 1024 / count, 1),
    }
    for lobby in lobbies:
        lobby.transport.abort()
    return figures


def main(count=2_000):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as folder, Site(folder, TIENLEN_TURN_SECONDS="3600") as site:
        sessions = site.manage("shell", "--no-imports", "-c", SIGN_IN_PLAYERS.format(count // 4 + 1)).stdout.split()
        tables = [site.table([site.guest() for _ in range(4)])[1] for _ in range(TABLES)]
        over, moves, refusals = threading.Event(), [], []
        with ThreadPoolExecutor(TABLES) as threads:
            playing = []
            try:
                for sockets in tables:
                    playing.append(threads.submit(keep_playing, sockets, over, moves, refusals))
                    time.sleep(1 / TABLES)
                figures = asyncio.run(measure(site, count, sessions, moves))
            finally:
                over.set()
        for each in playing:
            each.result()
        print(json.dumps(figures | {"moves_refused": len(refusals)}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
