"""A client that misbehaves is cut off, while memory stays bounded and the next table plays on."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Close, Frame, Opcode

from tests.support.programs import wait_for
from tests.support.site import Site, is_my_turn

from .slow_readers import narrow_connection, narrow_socket

MB = 2**20
MOST_GROWTH = 40 * MB
ENOUGH = 200 * MB  # a client that has sent this much was never going to be cut off


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("bad-clients"), TIENLEN_RATE_LIMITS="true") as running:
        yield running


@pytest.fixture(autouse=True)
def _neighbours_are_unharmed(site):
    [web], client, over, moves = site.children("daphne"), site.guest(), threading.Event(), []

    def play():
        while not over.is_set():
            table_id, [seat] = site.table([client])
            client.post(f"/api/tables/{table_id}/bots/", level="easy")
            while not over.is_set() and seat.until(lambda state: is_my_turn(state) or state["ending"])["turn"]:
                time.sleep(0.1)
                seat.move()
                after = seat.receive("state", "error")
                assert after["type"] == "state", after
                assert (after["last"] or {}).get("by") != "timeout"
                moves.append(after["last"])
            seat.close()
            deals = client.get(f"/api/tables/{table_id}/record/")["deals"]
            assert {move["by"] for deal in deals for move in deal["moves"] if move["seat"] == 0} <= {"player"}
        client.post(f"/api/tables/{table_id}/leave/")

    def most_memory():
        most = 0
        while not over.wait(0.02):
            most = max(most, web.memory_info().rss)
        return most

    def wait_for_a_move():
        made = len(moves)
        wait_for(lambda: len(moves) > made or playing.done())

    with ThreadPoolExecutor() as threads:
        try:
            playing = threads.submit(play)
            wait_for_a_move()
            before, most = web.memory_info().rss, threads.submit(most_memory)
            yield
            wait_for_a_move()
        finally:
            over.set()
    playing.result()
    assert most.result() - before < MOST_GROWTH


@pytest.fixture
def table(site):
    """A waiting table, and its host's socket."""
    table_id, [host] = site.table([site.guest()])
    with closing(host):
        yield table_id, host


def bare_socket(site, table_id):
    return narrow_socket(site, f"tables/{table_id}")


def send_until_cut_off(connection, data):
    with connection, pytest.raises(ConnectionError):  # noqa: PT012
        for _ in range(ENOUGH // len(data)):
            connection.sendall(data)


def test_a_flood_of_messages_is_refused_and_then_cut_off(table):
    _, host = table
    codes = set()
    with suppress(ConnectionClosed):
        for _ in range(900):
            host.send(type="ping")
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        while True:
            codes.add(host.receive("error")["code"])
    assert (codes, closed.value.rcvd.code) == ({"rate_limited"}, 4429)


def test_a_flood_that_ignores_being_closed_is_dropped(site, table):
    message = json.dumps({"type": "chat", "text": "x" * 4000}).encode()
    send_until_cut_off(bare_socket(site, table[0]), Frame(Opcode.TEXT, message).serialize(mask=True) * 16)


def test_a_client_that_asks_and_never_reads_is_dropped(site, table):
    # The protocol's own pings, which are answered below the limit on messages.
    send_until_cut_off(bare_socket(site, table[0]), Frame(Opcode.PING, b"x" * 125).serialize(mask=True) * 500)


def test_a_silent_client_is_dropped(site, table):
    table_id, host = table
    with bare_socket(site, table_id):
        assert host.receive("watchers")["count"] == 1
        assert host.receive("watchers", seconds=60)["count"] == 0


def test_a_slow_client_is_given_time_to_learn_why_it_was_closed(site):
    goodbye, heard = Frame(Opcode.CLOSE, Close(4404, "").serialize()).serialize(mask=False), b""
    with bare_socket(site, "nosuchtable") as slow:
        while not heard.endswith(goodbye):
            heard += slow.recv(4096)
        slow.settimeout(1.5)
        with pytest.raises(TimeoutError):  # and not a reset, which can discard what is still unread
            slow.recv(1)
    assert b'"code":"not_found"' in heard


@pytest.mark.parametrize(("who", "allowed"), [(Site.guest, 8), (Site.stranger, 256)])
def test_sockets_beyond_the_limit_are_closed(site, table, who, allowed):
    client, kept = who(site), []
    for _ in range(allowed + 100):
        extra = client.socket(table[0])
        if (first := extra.receive("state", "error"))["type"] == "state":
            kept.append(extra)
        else:
            assert first["code"] == "rate_limited"
            with pytest.raises(ConnectionClosed):
                extra.receive("state")
    assert len(kept) == allowed
    for each in kept:
        each.send(type="ping")
        each.receive("pong")
        each.close()


def test_an_endless_request_is_cut_off(site):
    connection = narrow_connection(site)
    connection.sendall(f"POST /api/guest/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {ENOUGH}\r\n\r\n".encode())
    send_until_cut_off(connection, bytes(MB))
