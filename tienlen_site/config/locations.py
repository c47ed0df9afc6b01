"""Where the site keeps its files, and the addresses of its database, Redis and mail server."""

import hashlib
import os
import re
import secrets
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, urlsplit
from zoneinfo import ZoneInfo, available_timezones

import environ
from platformdirs import user_data_path
from redis import ConnectionPool, RedisError, SSLConnection
from redis.connection import parse_url

from .environment import MEANINGS, SettingError, UnencodedPassword

PACKAGE = Path(__file__).resolve().parents[1]
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "manage.py").exists() else None
# An editable install holds a frozen copy of the templates, so a checkout's own come first.
TEMPLATES = (CHECKOUT or PACKAGE) / "templates"
EXAMPLE_BOT = (CHECKOUT or PACKAGE) / "examples" / "bot.py"
ENV_FILE = CHECKOUT / ".env" if CHECKOUT and not Path(".env").is_file() else Path(".env")

SQLITE, POSTGRESQL = "django.db.backends.sqlite3", "django.db.backends.postgresql"
LOCK_WAIT_SECONDS = 20  # for a locked database. Only moves give up sooner.
TLS_PORTS = (465, 2465)
LONGEST_SOCKET_PATH = 100  # the system's limit is 104 bytes on a Mac and 108 on Linux
# A machine that freezes or loses power closes no connection, and by default either end would wait hours for it:
# PostgreSQL with that machine's tables locked, and we with a move unanswered.
GIVE_UP_ON_SILENCE = {
    "options": "-c idle_in_transaction_session_timeout=10s",
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "tcp_user_timeout": 10_000,
}
# A web process's. One that soon gives up reconnecting is asked again by the next request, with no long back-off.
POOL = {"min_size": 2, "max_size": 24, "timeout": 3, "reconnect_timeout": 1}


def data_folder(named: str) -> Path:
    default = CHECKOUT / "data" if CHECKOUT else user_data_path("tienlen")
    folder = Path(named).expanduser().resolve() if named else default
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(f"TIENLEN_DATA_DIR: {folder} cannot be made: {error.strerror}.") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise SettingError(f"TIENLEN_DATA_DIR: {folder} is not writable.")
    return folder


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # A link fails where another process was first, and never shows a half-written file.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def redis_socket(folder: Path) -> Path:
    path = folder / "redis.sock"
    if len(bytes(path)) <= LONGEST_SOCKET_PATH and re.fullmatch(r"[\w/.-]+", str(path), re.ASCII):
        return path
    short = Path("/tmp") / f"tienlen-{os.getuid()}-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
    short.mkdir(mode=0o700, exist_ok=True)
    if short.lstat().st_uid != os.getuid() or short.lstat().st_mode & 0o077:
        raise SettingError(f"TIENLEN_DATA_DIR cannot hold Redis's socket, and {short} is not private. Remove it.")
    return short / "redis.sock"


def split(url: str) -> SplitResult:
    """Refuses a password that was not encoded, part of which would be taken for the host or silently dropped."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise (UnencodedPassword if "@" in url else ValueError)(url) from None
    # An @ may stand in an option's value, but only after a host and a port that make sense.
    name_has_one = any("@" in option.partition("=")[0] for option in parts.query.split("&"))
    port_is_a_word = "@" in parts.query and re.search(r":[^:@\]]*[^\d:@\]][^:@\]]*$", parts.netloc)
    host_in_query = "@" not in parts.netloc and re.search("@[^&]*/", parts.query)
    in_a_name = parts.scheme.startswith(("postgres", "psql")) and "@" in parts.netloc and parts.path.count("/") == 1
    misplaced = name_has_one or host_in_query or ("@" in parts.path and not in_a_name)
    if "#" in url or port_is_a_word or (":" in parts.netloc and misplaced):
        raise UnencodedPassword(url)
    return parts


def redis_url(url: str) -> str:
    parts = split(url)
    on_a_host = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    if not ((on_a_host and re.fullmatch(r"/?\d*", parts.path)) or (parts.scheme == "unix" and parts.path)):
        raise ValueError(url)
    try:
        ConnectionPool.from_url(url).make_connection()  # opens nothing, but refuses an unknown option
    except (TypeError, RedisError):
        raise ValueError(url) from None
    return url


def broker(redis: str) -> tuple[str, dict[str, Any] | None]:
    """Celery's address and TLS options for the same Redis. redis-py reads the setting, as the two parsers disagree."""
    found = parse_url(redis)
    login = "{}:{}@".format(*(quote(found.get(part, ""), safe="") for part in ("username", "password")))
    if "path" in found:
        return f"redis+socket://{login}{quote(found['path'])}?virtual_host={found.get('db', 0)}", None
    host = f"[{found['host']}]" if ":" in found["host"] else found["host"]
    checked = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    tls = checked | {name: value for name, value in found.items() if name.startswith("ssl_")}
    url = f"redis://{login}{host}:{found.get('port', 6379)}/{found.get('db', 0)}"
    return url, tls if found.get("connection_class") is SSLConnection else None


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url.startswith("sqlite"):
        split(url)
    with warnings.catch_warnings(action="ignore"):
        config: dict[str, Any] = environ.Env.db_url_config(url) if url else {"ENGINE": SQLITE}
    if config.get("ENGINE") == SQLITE and config.setdefault("NAME", str(folder / "tienlen.sqlite3")) != ":memory:":
        # IMMEDIATE, because SQLite fails a transaction that reads and only then asks to write.
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_WAIT_SECONDS,
            # The clock makes the checkpoints: see plumbing/db/checkpoints.py.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864;"
            " PRAGMA wal_autocheckpoint=0",
        }
    elif config.get("ENGINE") == POSTGRESQL and config.get("NAME"):
        options = {"connect_timeout": 3, **GIVE_UP_ON_SILENCE}
        config["CONN_HEALTH_CHECKS"] = True
    else:
        raise ValueError(url)
    return config | {"OPTIONS": options | config.get("OPTIONS", {})}


def mail(url: str) -> dict[str, Any]:
    url = re.sub("^console:", "consolemail:", url, flags=re.IGNORECASE)
    parts = split(url)
    if parts.scheme not in environ.Env.EMAIL_SCHEMES:
        raise ValueError(url)
    config = dict(environ.Env.email_url_config(url))
    if not parts.scheme.startswith("smtp"):
        return config
    options = {re.sub("^(email_)?(use_)?", "", name.lower()): value for name, value in parse_qsl(parts.query, True)}
    # An option that may have been meant to turn TLS on must not be ignored.
    meant = {name: value for name, value in options.items() if re.search("tls|ssl|secur", name)}
    if meant.keys() - {"tls", "ssl"} or not parts.hostname or parts.port == 0:
        raise ValueError(url)
    asked = {name for name, value in meant.items() if MEANINGS[value.lower()]} | set(parts.scheme.split("+")[1:])
    # With any other port, smtps has always meant STARTTLS here.
    at_once = parts.port in TLS_PORTS or "ssl" in asked or (parts.scheme == "smtps" and parts.port is None)
    start_tls = not at_once and ("tls" in asked or parts.scheme == "smtps")
    port = parts.port or (465 if at_once else 587 if start_tls else 25)
    config.pop("OPTIONS", None)
    return config | {"EMAIL_PORT": port, "EMAIL_USE_SSL": at_once, "EMAIL_USE_TLS": start_tls}


def host_names(text: str) -> list[str]:
    """A tunnel prints its whole address, so that is taken for its name."""
    return [re.sub(r"^https?://|(:\d+)?/*$", "", name) for name in text.lower().replace(",", " ").split()]


def site_url(url: str) -> SplitResult | None:
    if not url:
        return None
    parts = urlsplit(url.lower())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.path.strip("/"):
        raise ValueError(url)
    return parts


def time_zone(name: str) -> str:
    """As the zone database spells it. Raises KeyError."""
    try:
        return ZoneInfo(name).key
    except (KeyError, OSError):  # reading the whole list is slow
        return {each.lower(): each for each in available_timezones()}[name.lower().replace(" ", "_")]
