"""Trying each thing that the site depends on. A check gives what it found, or raises CommandError with what to mend."""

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
from django.utils import timezone

from accounts import outbox
from plumbing import bus
from tienlen_site.runtime import programs, site

from . import daily_backups, health

LEAST_FREE = 200 * 2**20
PATIENCE_SECONDS = 5
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def database() -> str:
    try:
        executor = MigrationExecutor(connection)
        waiting = executor.migration_plan(executor.loader.graph.leaf_nodes())
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("CREATE TABLE doctors_trial (id integer)")
            transaction.set_rollback(True)
        with connection.cursor() as cursor:
            sqlite = connection.vendor == "sqlite"
            cursor.execute("PRAGMA quick_check(1)" if sqlite else "SHOW fsync")
            [verdict] = cursor.fetchone()
    except Error as error:
        raise CommandError(f"It cannot be written to. Check DATABASE_URL and its user's rights. {error}") from None
    if verdict not in ("ok", "on"):
        raise CommandError(f"It is damaged ({verdict}). Restore a backup." if sqlite else "Turn PostgreSQL's fsync on.")
    return f"{connection.display_name} can be written to." + " The next start will migrate it." * bool(waiting)


def redis() -> str:
    if settings.TIENLEN_REDIS_SOCKET is None:
        site.check_redis()
        if not bus.alive():
            raise CommandError("It is full. Raise its maxmemory.")
        return "It answers."
    try:
        return f"The site runs its own, {programs.redis_server()}."
    except programs.ProgramMissing as missing:
        raise CommandError(f"{missing} Install redis-server, or set REDIS_URL.") from None


def mail() -> str:
    if not outbox.has_server():
        if settings.ACCOUNT_EMAIL_VERIFICATION == "mandatory":
            raise CommandError("TIENLEN_CONFIRM_EMAIL is on, so nobody can sign up until you set EMAIL_URL.")
        return "None is set (EMAIL_URL), so a lost password needs a reset link from staff."
    try:
        with get_connection():
            return "The server accepts the site's login. No mail was sent."
    except OSError as error:
        raise CommandError(f"The server cannot be used. Check EMAIL_URL's host, port, TLS and login. {error}") from None


def disk() -> str:
    free = shutil.disk_usage(settings.TIENLEN_DATA_DIR).free
    file = Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None
    if free < LEAST_FREE + (file.stat().st_size if file and file.exists() else 0):
        raise CommandError(f"{settings.TIENLEN_DATA_DIR} has {free // 2**20:,} MB free. Make room, or play may stop.")
    return f"{free // 2**20:,} MB are free."


def backups() -> str:
    if not daily_backups.are_made():
        return "The site makes none, so schedule your own."
    try:
        settings.TIENLEN_BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=settings.TIENLEN_BACKUP_DIR).close()
    except OSError as error:
        raise CommandError(f"TIENLEN_BACKUP_DIR cannot be written to: {error}") from None
    if (latest := daily_backups.latest_at()) is None:
        return "The worker will make the first when it starts."
    if timezone.now() - latest > daily_backups.LATE_AFTER:
        raise CommandError(f"The last is from {latest:%Y-%m-%d}. Start the worker, or read its log.")
    return f"The last is from {latest:%Y-%m-%d %H:%M} UTC."


def proxy() -> str:
    """Through the public address, as a player comes."""
    if not settings.CSRF_TRUSTED_ORIGINS:
        return "No TIENLEN_URL is set, which suits a home network. On the internet, set it."
    origin = settings.CSRF_TRUSTED_ORIGINS[0]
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


CHECKS: tuple[Callable[[], str], ...] = (database, redis, mail, disk, backups, proxy)
