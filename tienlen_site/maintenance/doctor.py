"""Trying each thing that the site depends on.

A check gives what it found to work, or raises CommandError with what to mend, or Untried.
"""

import shutil
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import get_connection
from django.core.management import CommandError
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from accounts.mail import outbox
from plumbing import site_info
from plumbing.realtime import bus
from tables.clock import heartbeats
from tienlen_site.runtime import executables, site

from . import daily_backups, health, restores
from .backups import copier

LEAST_FREE = 200 * 2**20
PATIENCE_SECONDS = 5
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class Untried(Exception):
    pass


def database() -> str:
    sqlite = connection.vendor == "sqlite"
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check(1)" if sqlite else "SHOW fsync")
            [verdict] = cursor.fetchone()
        if verdict not in ("ok", "on"):
            raise CommandError(f"It is damaged ({verdict}). Restore a backup." if sqlite else "Turn its fsync on.")
        restores.refuse_a_mixture(executor := MigrationExecutor(connection))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("CREATE TABLE doctors_trial (id integer)")
            transaction.set_rollback(True)
    except Error as error:
        if getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise CommandError(f"It is damaged ({error}). Restore a backup.") from None
        raise CommandError(f"It cannot be written to. Check DATABASE_URL and its user's rights. {error}") from None
    waiting = executor.migration_plan(executor.loader.graph.leaf_nodes())
    found = "SQLite is undamaged, and can be written to." if sqlite else "PostgreSQL can be written to."
    return found + " The next start will migrate it." * bool(waiting)


def privacy() -> str:
    if settings.DEBUG and (settings.TIENLEN_URL or settings.CSRF_TRUSTED_ORIGINS):
        raise CommandError("TIENLEN_DEBUG shows the site's settings and code to visitors. Turn it off.")
    folder = settings.TIENLEN_DATA_DIR
    for file in filter(Path.exists, [*copier().own_files(), folder / "secret_key"]):
        if file.stat().st_mode & 0o077:
            raise CommandError(f"Other users can read {file}. Run: chmod 600 {file}")
        if file.stat().st_uid == 0 != (owner := file.parent.stat().st_uid):
            raise CommandError(f"{file} is root's, in another user's folder. Run: chown {owner} {file}")
    if settings.DEBUG:
        raise Untried("TIENLEN_DEBUG is on. Turn it off before anyone else can reach the site.")
    return "The site's secret files are private, and TIENLEN_DEBUG is off."


def redis() -> str:
    if settings.TIENLEN_REDIS_SOCKET is None:
        site.check_redis()
    if bus.alive():
        return "It answers."
    if settings.TIENLEN_REDIS_SOCKET is None:
        raise CommandError("It is full. Raise its maxmemory.")
    if _is_running():
        raise CommandError(f"The site's own does not answer. Read {settings.TIENLEN_DATA_DIR / 'redis.log'}.")
    try:
        raise Untried(f"The site is stopped. It will run {executables.redis_server()}.")
    except executables.ProgramMissing as missing:
        raise CommandError(f"{missing} Install redis-server, or set REDIS_URL.") from None


def worker() -> str:
    pulse = heartbeats.pulse()
    if not pulse.clock_alive:
        if pulse.web_alive:
            raise CommandError("None is running, so turns and payouts wait. Start one, or read its log.")
        raise Untried("The site is stopped.")
    if pulse.expert == "starting":
        raise Untried("Its clock is running, and the expert bot is still starting.")
    if pulse.expert == "down":
        raise CommandError("The expert bot does not answer, so paid tables take no new bots. Read the worker's log.")
    return "Its clock is running, and the expert bot answers."


def mail() -> str:
    if not outbox.has_server():
        raise Untried("No server is set (EMAIL_URL), so a lost password needs a reset link from staff.")
    sender = settings.DEFAULT_FROM_EMAIL
    try:
        with get_connection() as server:
            outbox.try_envelope(server, sender)
    except (OSError, ValueError) as error:
        # The sender may well have no mailbox.
        if outbox.trouble_of(error, sender) == outbox.Trouble.SERVER or isinstance(error, ValueError):
            advice = "Check EMAIL_URL's host, port, TLS and login, and TIENLEN_EMAIL_FROM."
            raise CommandError(f"The server cannot be used. {advice} {error}") from None
    if outbox.is_stuck():
        raise CommandError("The server answers, but mail is waiting. The worker's log says why.")
    login = "the site's login and " * bool(settings.EMAIL_HOST_USER and settings.EMAIL_HOST_PASSWORD)
    return f"The server accepts {login}the sender {sender}. No mail was sent."


def disk() -> str:
    free = shutil.disk_usage(settings.TIENLEN_DATA_DIR).free
    file = Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None
    if free < LEAST_FREE + (file.stat().st_size if file and file.exists() else 0):
        raise CommandError(f"{settings.TIENLEN_DATA_DIR} has {free // 2**20:,} MB free. Make room, or play may stop.")
    return f"{free // 2**20:,} MB are free."


def backups() -> str:
    if not daily_backups.are_made():
        raise Untried("The site makes none, so schedule your own.")
    try:
        daily_backups.make_folder()
        TemporaryFile(dir=settings.TIENLEN_BACKUP_DIR).close()
    except OSError as error:
        raise CommandError(f"TIENLEN_BACKUP_DIR cannot be written to: {error}") from None
    info = site_info.read()
    if info.backup_failure:
        raise CommandError(f"The worker's latest try failed. {info.backup_failure}")
    if (at := info.backed_up_at) is None:
        raise Untried("There is none yet. A running worker makes one within a minute.")
    if info.backup_is_late:
        raise CommandError(f"The last is from {at:%Y-%m-%d}. Start the worker, or read its log.")
    if (file := daily_backups.latest()) is None:
        raise Untried(f"A worker made one at {at:%Y-%m-%d %H:%M} UTC, but it is not on this machine.")
    try:
        copier().check(file)
    except CommandError as error:
        raise CommandError(f"{file} cannot be restored: {error}. Delete it, and the worker makes another.") from None
    return f"{file.name} is whole."


def proxy() -> str:
    """Through the public address, as a player comes."""
    if not (origin := settings.TIENLEN_URL):
        raise Untried("No TIENLEN_URL is set, which suits a home network. On the internet, set it.")
    reply = _ask(origin, "/healthz", {health.DOCTOR: health.doctors_word()})
    if (seen := reply.getheader(health.DOCTOR)) is None:
        raise CommandError(
            f"{origin} answers {reply.status}, but not from this site. Start it, and have the proxy pass Host."
        )
    proxies, scheme = seen.split()
    if scheme != urlsplit(origin).scheme:
        raise CommandError("The site is not told of HTTPS. Have the proxy set X-Forwarded-Proto.")
    if int(proxies) != settings.ALLAUTH_TRUSTED_PROXY_COUNT:
        advice = f"Set TIENLEN_PROXY_COUNT={proxies}" + ", or have the proxy append to it" * (proxies == "0")
        raise CommandError(f"X-Forwarded-For came with {proxies} addresses, so rate limits would be wrong. {advice}.")
    if _ask(origin, "/ws/me/", UPGRADE | {"Origin": origin}).status != 101:
        raise CommandError("Sockets do not get through. Have the proxy pass Upgrade and Connection, over HTTP/1.1.")
    return f"Pages and sockets come through {origin}."


def _is_running() -> bool:
    try:
        with site.sole_use_of_data():
            return False
    except CommandError:
        return True


def _ask(origin: str, path: str, headers: dict[str, str]) -> HTTPResponse:
    parts = urlsplit(origin)
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    try:
        with closing(kind(parts.netloc, timeout=PATIENCE_SECONDS)) as client:
            client.request("GET", path, headers=headers)
            return client.getresponse()
    except (OSError, HTTPException) as error:
        raise CommandError(
            f"{origin} cannot be reached. Check TIENLEN_URL, the proxy and its certificate. {error}"
        ) from None


CHECKS: tuple[Callable[[], str], ...] = (database, privacy, redis, worker, mail, disk, backups, proxy)
