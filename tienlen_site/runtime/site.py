"""Starting the site, or one of its roles: the checks that come first, and its children."""

import errno
import fcntl
import gc
import ipaddress
import json
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

import psutil
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from redis.exceptions import NoPermissionError, OutOfMemoryError, RedisError

from plumbing.http import sharing
from plumbing.realtime import bus
from tables.bots import expert_process
from tienlen_site.maintenance import restores

from . import assets, celery_worker, executables, web_process
from .supervisor import Child, Supervisor

# A `serve` that was killed a moment ago may still have children on their way out.
HANDOVER_SECONDS = 2.0
EXPERT_SECONDS = 1.0
MIGRATION_LOCK = 0x7130
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun", "wg", "tailscale")  # no phone is there


class Web(NamedTuple):
    host: str
    port: int
    processes: int


def run(say: Callable[[str], None], *, web: Web | None, worker: bool) -> None:
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(web)) if web else None
        redis = stack.enter_context(_redis_child(whole_site=bool(web and worker)))
        connection.close()
        gc.freeze()  # or each child's collector would write to the memory that they share

        supervisor = stack.enter_context(Supervisor(say))
        if redis:
            supervisor.start(redis)
        # In a child, as a first start's work would leave 40 MB in this process and its forks.
        if not supervisor.finish(Child("The set-up", "tienlen set-up", _without(listener, partial(_set_up, web)))):
            sys.exit(0 if supervisor.stopping else 1)
        if redis:
            supervisor.run_until(bus.alive, every=0.005)
        if web and listener:
            for number in range(1, web.processes + 1):
                supervisor.start(_web_child(number, web.host, listener))
        if worker:
            expert_process.open_channel()
            supervisor.start(Child("The worker", "tienlen celery", _without(listener, celery_worker.run)))
            # It starts later, so as to leave the cores to those that bring play back.
            expert = Child(
                "The expert", "tienlen expert", _without(listener, expert_process.serve), expert_process.has_hung
            )
            supervisor.start(expert, EXPERT_SECONDS)
        if not listener:
            say("The worker is starting. Ctrl-C stops it.")
        elif supervisor.run_until(lambda: _answers(listener, must_be_healthy=worker)):
            say(f"Tien Len is running at {' and '.join(_addresses(listener))} (Ctrl-C stops it)")
        supervisor.run_until(lambda: False)


def _set_up(web: Web | None) -> None:
    try:
        migrate()
    except CommandError as error:
        sys.exit(f"CommandError: {error}")
    restores.announce_if_noted()
    if web:
        assets.collect_if_changed()
    connection.close()


def migrate() -> None:
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                # Machines that start together take turns. The lock ends with the connection.
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
    except Error as error:
        raise CommandError(f"The database (DATABASE_URL) cannot be used: {' '.join(str(error).split())}") from None
    restores.refuse_a_later_release(executor.loader.applied_migrations, executor.loader)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        restores.refuse_a_mixture(executor)
        call_command("migrate", interactive=False, verbosity=0)
    if connection.vendor == "postgresql":
        connection.close()


@contextmanager
def sole_use_of_data() -> Iterator[None]:
    with (settings.TIENLEN_DATA_DIR / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"A site is running on {settings.TIENLEN_DATA_DIR} (TIENLEN_DATA_DIR).") from None
        os.register_at_fork(after_in_child=lock.close)
        yield


def _listen(web: Web) -> socket.socket:
    """Opened here and inherited, so that web processes share it and a restart of one refuses no connection."""
    give_up_at = time.monotonic() + HANDOVER_SECONDS
    family = socket.AF_INET6 if ":" in web.host else socket.AF_INET
    both = family == socket.AF_INET6 and not web.host.strip(":0") and socket.has_dualstack_ipv6()
    while True:
        try:
            return socket.create_server((web.host, web.port), family=family, backlog=1024, dualstack_ipv6=both)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CommandError(f"Cannot listen on {web.host}, port {web.port}: {error.strerror}") from None
            if time.monotonic() > give_up_at:
                raise CommandError(f"Port {web.port} is already in use. Choose another with --port.") from None
            time.sleep(0.1)


def check_redis() -> None:
    try:
        bus.probe()
    except NoPermissionError:
        raise CommandError("The user in REDIS_URL may not use every key and channel. Give it: ~* &* +@all") from None
    except OutOfMemoryError:
        pass  # that may pass, and moves need not wait for it
    except RedisError as error:
        raise CommandError(f"Redis at REDIS_URL cannot be used. Check the address and the password. {error}") from None


@contextmanager
def _redis_child(*, whole_site: bool) -> Iterator[Child | None]:
    if settings.TIENLEN_REDIS_SOCKET is None:
        check_redis()
        yield None
        return
    if not whole_site:
        raise CommandError("A role that runs alone needs REDIS_URL, so that it can reach the others.")
    try:
        program = executables.redis_server()
    except executables.ProgramMissing as missing:
        raise CommandError(f"{missing} Install redis-server, or set REDIS_URL.") from None
    # It stores nothing: the database is the only truth.
    options = {
        "port": "0",
        "unixsocket": str(settings.TIENLEN_REDIS_SOCKET),
        "unixsocketperm": "600",
        "save": "",
        "dir": str(settings.TIENLEN_DATA_DIR),
        "logfile": "redis.log",
        "loglevel": "warning",
    }
    command = [str(program), *(part for name, value in options.items() for part in (f"--{name}", value))]
    plain_locale = os.environ | {"LC_ALL": "C"}  # Redis exits if the one that is named is not installed
    with sole_use_of_data():
        yield Child("Redis", "tienlen redis", partial(os.execve, program, command, plain_locale))


def _web_child(number: int, host: str, listener: socket.socket) -> Child:
    names = _host_names(listener)
    hosts = [*names, host, socket.gethostname()]
    settings.TIENLEN_NETWORK_HOST = next((name for name in names if not sharing.is_loopback(name)), "")
    return Child(f"Web process {number}", "tienlen daphne", partial(web_process.run, listener, hosts))


def _without(listener: socket.socket | None, run: Callable[[], object]) -> Callable[[], None]:
    def child() -> None:
        if listener:
            listener.close()
        run()

    return child


def _host_names(listener: socket.socket) -> list[str]:
    """The addresses that a listener answers at, as a browser writes them. The first is this machine's way in."""
    bound = ipaddress.ip_address(listener.getsockname()[0])
    found = [bound]
    if bound.is_unspecified:
        families = {listener.family, socket.AF_INET}
        interfaces = sorted(psutil.net_if_addrs().items(), key=lambda each: each[0].startswith(VIRTUAL_INTERFACES))
        links = (link for _, links in interfaces for link in links if link.family in families)
        found = [ipaddress.ip_address(link.address) for link in links if "%" not in link.address]
        found.sort(key=lambda address: (not address.is_loopback, address.is_link_local, address.version))
    return [f"[{address}]" if address.version == 6 else str(address) for address in found]


def _addresses(listener: socket.socket) -> list[str]:
    own = [f"http://{name}:{listener.getsockname()[1]}/" for name in _host_names(listener)]
    return [f"{settings.TIENLEN_URL}/"] if settings.TIENLEN_URL else own


def _answers(listener: socket.socket, *, must_be_healthy: bool) -> bool:
    client = HTTPConnection(f"{_host_names(listener)[0]}:{listener.getsockname()[1]}", timeout=0.5)
    try:
        client.request("GET", "/healthz")
        # Mail that is stuck from before does not mean that the site has not started.
        down = json.load(client.getresponse())["down"]
        return not (must_be_healthy and {"database", "redis", "worker"} & set(down))
    except (OSError, HTTPException, ValueError):
        return False
    finally:
        client.close()
