"""Several web processes and workers serve one site."""

import copy
import secrets
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from tests.faults import books
from tests.faults.outages import family, own_postgres, paused
from tests.faults.players import play
from tests.faults.witness import Witness
from tests.support.programs import Redis, wait_for
from tests.support.site import Site, simple_move

TURN_SECONDS = 1


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Four machines that share only PostgreSQL, Redis and the key. They start together on an empty database."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        postgres = stack.enter_context(own_postgres())
        redis = Redis(postgres.folder / "redis.sock").start()
        stack.callback(redis.stop)
        shared = {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "TIENLEN_SECRET_KEY": secrets.token_hex(32),
            "TIENLEN_RATE_LIMITS": "true",
            "TIENLEN_TURN_SECONDS": str(TURN_SECONDS),
            "TIENLEN_TASK_PROCESSES": "1",
        }
        roles = ["web", "web", "worker", "worker"]
        machines = [Site(folder / f"{role}{n}", role=role, **shared) for n, role in enumerate(roles)]
        for machine in machines:
            stack.push(machine.start(wait=False))
        for web in machines[:2]:
            web.wait_until_healthy()
        for worker in machines[2:]:
            # A worker starts its task processes and its clock together.
            wait_for(lambda worker=worker: any(each.children() for each in worker.children("celery")), 120)
        yield SimpleNamespace(webs=machines[:2], workers=machines[2:], redis=redis)


def at(web, client):
    """The same browser, sent to another machine."""
    moved = copy.copy(client)
    moved.url = web.url
    return moved


def spread_players(cluster):
    return [cluster.webs[seat % 2].player() for seat in range(4)]


def open_paid_table(clients):
    table_id = clients[0].post("/api/tables/", stake=100)["id"]
    for client in clients[1:]:
        client.post(f"/api/tables/{table_id}/join/")
    return Witness(table_id)


def check_paid_once(clients, witness):
    deals = clients[0].get(f"/api/tables/{witness.table_id}/record/")["deals"]
    witness.check(deals)
    for seat, client in enumerate(clients):
        books.check_wallet(client, 100, {witness.table_id: books.net(deals, seat, 100)})
    return deals


def settled(state):
    return state["status"] == "settled"


def test_a_paid_session_is_played_across_two_machines(cluster):
    def within_the_limit(state):
        time.sleep(0.015)
        return simple_move(state)

    clients = spread_players(cluster)
    witness = open_paid_table(clients)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda client: play(client, witness, within_the_limit, settled), clients))
    deals = check_paid_once(clients, witness)
    assert {move["seat"] for deal in deals for move in deal["moves"] if move["by"] == "player"} == {0, 1, 2, 3}
    books.check_audit(cluster.workers[0])


def test_two_workers_double_no_timeout_and_no_payout(cluster):
    clients = spread_players(cluster)
    began = time.monotonic()
    witness = open_paid_table(clients)
    with closing(clients[0].socket(witness.table_id)) as socket:
        while not all(seat["away"] for seat in socket.receive("state")["seats"]):
            witness.see(socket.state)
        assert time.monotonic() - began >= 8 * TURN_SECONDS, "eight turns had less than their time"
        socket.until(settled)
    [deal] = check_paid_once(clients, witness)
    assert Counter(move["seat"] for move in deal["moves"] if move["by"] == "timeout") == dict.fromkeys(range(4), 2)


def test_chat_and_watchers_cross_machines(cluster):
    here, there = cluster.webs
    table_id, seats = here.table([here.guest(), there.guest()])
    watchers = [web.stranger().socket(table_id) for web in (here, there, there)]
    for seat in seats:
        wait_for(lambda seat=seat: seat.receive("watchers")["count"] == 3)
    for speaker, text in enumerate(["chào", "hello"]):
        seats[speaker].send(type="chat", text=text)
        for seat in seats:
            line = seat.receive("chat")
            assert (line["seat"], line["text"]) == (speaker, text)
    for socket in (*seats, *watchers):
        socket.close()


def test_an_account_has_eight_sockets_on_all_machines_together(cluster):
    here, there = cluster.webs
    table_id, [host] = here.table([here.guest()])
    client = here.guest()
    sockets = [at(web, client).socket(table_id) for web in cluster.webs * 4]
    wait_for(lambda: host.receive("watchers")["count"] == 8)
    for web in (here, there):
        assert at(web, client).socket(table_id).receive("state", "error").get("code") == "rate_limited"
    for socket in (host, *sockets):
        socket.close()


def test_a_machine_that_freezes_in_a_transaction_does_not_hold_its_table_for_ever(cluster):
    web = cluster.webs[0]
    client = web.guest()
    table_id, [socket] = web.table([client])
    freeze = (
        "import sys; from django.db import transaction; from tables.storage import store\n"
        f"with transaction.atomic(): store.read({table_id!r}, lock=True); print(flush=True); sys.stdin.read()"
    )
    command = [*web.command, "shell", "--no-imports", "-c", freeze]
    with subprocess.Popen(command, env=web.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as frozen:
        try:
            assert frozen.stdout.readline() == b"\n"
            assert client.post(f"/api/tables/{table_id}/leave/")["status"] == "closed"
        finally:
            frozen.kill()
    socket.close()


def test_either_worker_keeps_the_clock_alone(cluster):
    for worker in cluster.workers:
        client = cluster.webs[0].guest()
        with paused(family(worker.process.pid)):
            table_id, [socket] = cluster.webs[0].table([client])
            client.post(f"/api/tables/{table_id}/bots/", level="easy")
            socket.until(lambda state: state["last"] and state["last"]["by"] == "timeout")
        client.post(f"/api/tables/{table_id}/leave/")
        socket.until(settled)
        socket.close()


def test_without_redis_play_goes_on_across_machines_and_the_payout_waits(cluster):
    here, there = cluster.webs
    client = here.guest()
    table_id, [seat] = here.table([client])
    with closing(seat), closing(there.stranger().socket(table_id)) as watcher:
        cluster.redis.stop()
        try:
            client.post(f"/api/tables/{table_id}/bots/", level="easy")
            watcher.until(lambda state: state["last"])
            assert client.send("GET", "/healthz").json()["down"] == ["redis"]
            assert watcher.until(lambda state: state["ending"])["status"] == "finished"
        finally:
            cluster.redis.start()
        watcher.until(settled)


def test_serve_spreads_a_table_over_two_web_processes(tmp_path):
    with Site(tmp_path, flags=("--web", "2")) as site:
        clients = [site.guest() for _ in range(4)]
        table_id = clients[0].post("/api/tables/")["id"]
        for client in clients[1:]:
            client.post(f"/api/tables/{table_id}/join/")
        webs, sockets = site.children("daphne"), []
        assert len(webs) == 2
        for seat, client in enumerate(clients):
            # Both take connections from one listener, so holding one sends the socket to the other.
            with paused([webs[seat % 2]]):
                sockets.append(client.socket(table_id, open_timeout=90))
        with ThreadPoolExecutor(4) as threads:
            ends = list(threads.map(lambda socket: socket.play_on(lambda state: state["deal"] > 1), sockets))
        assert len({tuple(seat["wins"] for seat in end["seats"]) for end in ends}) == 1
        for socket in sockets:
            socket.close()


def test_a_site_on_another_database_number_of_one_redis_hears_nothing_of_this_one(cluster, tmp_path):
    neighbour = Site(tmp_path, REDIS_URL=f"{cluster.redis.url}?db=1")
    asked = "from plumbing.realtime import bus; print(bus.alive(), bus.no_web_process_listens())"
    answers = [site.manage("shell", "-v0", "-c", asked).stdout.split() for site in (cluster.webs[0], neighbour)]
    assert answers == [["True", "False"], ["True", "True"]]
