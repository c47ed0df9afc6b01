"""A managed Redis: TLS, a user with rights, a database number, a memory limit and failovers."""

from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest
from kombu import Connection
from kombu.exceptions import OperationalError
from redis import Redis as RedisClient

from tests.faults.relay import Relay
from tests.support.programs import Redis, certificate, free_port, wait_for
from tests.support.site import Site
from tienlen_site.config import locations


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    public, key = certificate(folder)
    tls = ("--tls-port", port, "--tls-cert-file", public, "--tls-key-file", key, "--tls-auth-clients", "no")
    with ExitStack() as stack:
        server = stack.enter_context(Redis(folder / "r.sock", "--bind", "127.0.0.1", *tls))
        admin = stack.enter_context(RedisClient.from_url(server.url))
        admin.execute_command("ACL SETUSER tl on >p/w ~* &* +@all")
        relay = stack.enter_context(Relay(port))
        untrusted = f"rediss://tl:p%2Fw@127.0.0.1:{relay.port}?db=3"
        settings = {"TIENLEN_TURN_SECONDS": "1", "TIENLEN_RATE_LIMITS": "true"}
        site = Site(folder, REDIS_URL=f"{untrusted}&ssl_ca_certs={public}", **settings).start()
        stack.callback(site.stop)  # its log is not checked: Celery prints a traceback for each connection that it loses
        yield SimpleNamespace(site=site, admin=admin, relay=relay, untrusted=untrusted, server=server)


@contextmanager
def a_table_with_bots(site):
    client = site.guest()
    table_id, [socket] = site.table([client], private=True)
    with closing(socket):
        yield lambda: client.post(f"/api/tables/{table_id}/bots/", level="easy"), socket


def timed_out(state):
    return state["seats"][0]["away"]


def settled(state):
    return state["status"] == "settled"


def down(site):
    return site.stranger().send("GET", "/healthz").json()["down"]


def test_turns_time_out_and_tables_are_settled_after_a_failover(managed):
    with a_table_with_bots(managed.site) as (start, socket):
        managed.relay.fail_over()
        start()
        socket.until(timed_out)
        socket.until(settled)
    managed.site.wait_until_healthy()
    assert list(managed.admin.info("keyspace")) == ["db3"]


def test_a_user_without_channel_rights_cannot_start_the_site(managed, tmp_path):
    managed.admin.execute_command("ACL SETUSER keys_only on >hunter2 ~* resetchannels +@all")
    url = f"{managed.server.url}?username=keys_only&password=hunter2"
    refused = Site(tmp_path, REDIS_URL=url).manage("serve", "--port", "0")
    assert (refused.returncode, "~* &* +@all" in refused.stderr, "hunter2" in refused.stderr) == (1, True, False)


def test_losing_them_later_is_reported_and_stops_no_timeout(managed):
    with a_table_with_bots(managed.site) as (start, socket):
        managed.admin.execute_command("ACL SETUSER tl resetchannels")
        try:
            start()
            socket.until(timed_out)
            assert "redis" in down(managed.site)
        finally:
            managed.admin.execute_command("ACL SETUSER tl &*")
        socket.until(settled)
    managed.site.wait_until_healthy()


def test_a_full_redis_is_reported_and_turns_nobody_away(managed):
    name = managed.site.player().name
    managed.admin.config_set("maxmemory", 1)
    try:
        for _ in range(3):
            assert managed.site.stranger().sign_in(name).get("/api/me/")["name"] == name
            assert managed.site.guest().post("/api/tables/", private=True)["status"] == "waiting"
        assert "redis" in down(managed.site)
    finally:
        managed.admin.config_set("maxmemory", 0)
    managed.site.wait_until_healthy()


def test_requests_under_a_rate_limit_share_connections(managed):
    client, opened = managed.site.stranger(), managed.relay.opened
    for _ in range(20):
        client.send("POST", "/accounts/password/reset/", data={"email": "nobody@example.org"})
    assert managed.relay.opened - opened < 10


def test_the_worker_refuses_a_certificate_that_it_cannot_trust(managed):
    url, tls = locations.broker(managed.untrusted)
    with Connection(url, ssl=tls) as broker, pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        broker.ensure_connection(max_retries=0)


def test_a_socket_with_a_password_serves_the_worker_too(tmp_path):
    with Redis(tmp_path / "r.sock", "--requirepass", "p/w") as server:
        url, _ = locations.broker(f"{server.url}?password=p%2Fw&db=2")
        with Connection(url) as broker, broker.SimpleQueue("tasks") as queue:
            queue.put("task")
            admin = RedisClient.from_url(f"{server.url}?password=p%2Fw&db=2")
            assert wait_for(lambda: admin.llen("tasks")) == 1
