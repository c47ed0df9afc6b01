"""Pages and play go on while passwords queue or the mail server hangs."""

import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from select import select
from urllib.parse import urlencode

import httpx

from tests.support.mail import MailServer, link_in
from tests.support.programs import wait_for
from tests.support.site import DEFAULT_TASKS, Site
from tienlen_site.runtime.load_shedding import THREADS


def test_pages_and_payouts_go_on_while_the_mail_server_hangs_and_a_crash_loses_no_mail(tmp_path):
    with MailServer() as server, Site(tmp_path, EMAIL_URL=server.url) as site:
        player = site.player()
        address = player.get("/me/data/")["emails"][0]["email"]
        assert player.send("POST", link_in(server.text_to(address))).status_code == 302

        def reset(client):
            return client.send("POST", "/accounts/password/reset/", data={"email": address}).status_code

        server.hangs = True
        with ThreadPoolExecutor(20) as threads:
            assert set(threads.map(reset, [site.stranger() for _ in range(20)])) == {302}
        wait_for(lambda: server.held_up)
        table_id, [seat] = site.table([player], stake=100)
        player.post(f"/api/tables/{table_id}/bots/")
        player.post(f"/api/tables/{table_id}/leave/")
        assert seat.until(lambda state: state["status"] == "settled")
        assert len(server.received) == 1

        site.process.kill()
        site.process.wait()
        server.hangs = False
        site.start()
        # The rest were claimed when it died, and come due again in a minute.
        with closing(sqlite3.connect(site.data / "tienlen.sqlite3", timeout=20)) as database:
            assert wait_for(lambda: len(server.received) > 10)
            database.execute("UPDATE accounts_outgoingmail SET due_at = created_at")
            database.commit()
        assert wait_for(lambda: len(server.received) >= 21)


def test_sign_ins_that_wait_to_be_hashed_hold_no_page_thread(tmp_path):
    with Site(tmp_path, **DEFAULT_TASKS) as site, ExitStack() as stack:
        client = site.stranger()
        name, token = site.player().name, client.http.cookies["csrftoken"]
        with closing(sqlite3.connect(site.data / "tienlen.sqlite3", timeout=20)) as database:
            # So many rounds that no sign-in ends before the test does.
            database.execute("UPDATE accounts_user SET password = 'pbkdf2_sha256$2000000000$salt$hash'")
            database.commit()
        waiting = []
        for number in range(2 * THREADS):
            body = urlencode({"login": name, "password": f"guess {number}", "csrfmiddlewaretoken": token})
            waiting.append(stack.enter_context(socket.create_connection(("127.0.0.1", site.port))))
            waiting[-1].sendall(
                f"POST /accounts/login/ HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: csrftoken={token}\r\n"
                f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
        for _ in range(2 * THREADS):
            assert client.http.get("/").status_code == 200
        assert (site.healthy(), select(waiting, [], [], 0)[0]) == (True, [])


def test_health_is_told_while_every_page_thread_waits(site):
    clients = [site.stranger() for _ in range(2 * THREADS)]
    with (
        ThreadPoolExecutor(len(clients)) as threads,
        closing(sqlite3.connect(site.data / "tienlen.sqlite3", timeout=20, isolation_level=None)) as database,
    ):
        database.execute("BEGIN IMMEDIATE")
        guests = [threads.submit(client.post, "/api/guest/") for client in clients]
        assert wait_for(lambda: httpx.get(f"{site.url}/healthz").json()["down"]) == ["worker"]
        assert not any(guest.done() for guest in guests)
    assert all(guest.result()["name"] for guest in guests)
