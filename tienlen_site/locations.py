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
from urllib.parse import SplitResult, urlsplit

import environ
from platformdirs import user_data_path

from .environment import SettingError

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "manage.py").exists() else None
# An editable install holds a frozen copy of the templates, so a checkout's own come first.
TEMPLATES = (CHECKOUT or PACKAGE) / "templates"
ENV_FILE = CHECKOUT / ".env" if CHECKOUT and not Path(".env").is_file() else Path(".env")

SQLITE, POSTGRESQL = "django.db.backends.sqlite3", "django.db.backends.postgresql"
LONGEST_SOCKET_PATH = 100  # the system's limit is 104 bytes on a Mac and 108 on Linux
# A machine that freezes or loses power closes no connection, and by default either end would wait hours for it:
# PostgreSQL with that machine's tables locked, and we with a move unanswered.
GIVE_UP_ON_SILENCE = {
    "options": "-c idle_in_transaction_session_timeout=10s",
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "tcp_user_timeout": 10_000,
}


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


def redis_url(url: str) -> str:
    parts = urlsplit(url)
    on_a_host = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    if not ((on_a_host and re.fullmatch(r"/?\d*", parts.path)) or (parts.scheme == "unix" and parts.path)):
        raise ValueError(url)
    return url


def broker_url(redis: str) -> str:
    """The same Redis as Celery spells it."""
    if not redis.startswith("unix:"):
        return redis
    return re.sub(r"([?&])db=", r"\1virtual_host=", redis.replace("unix:", "redis+socket:", 1))


def database(url: str, folder: Path, *, pooled: bool) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):
        config: dict[str, Any] = environ.Env.db_url_config(url) if url else {"ENGINE": SQLITE}
    if config.get("ENGINE") == SQLITE and config.setdefault("NAME", str(folder / "tienlen.sqlite3")) != ":memory:":
        # IMMEDIATE, because SQLite fails a transaction that reads and only then asks to write.
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
        }
    elif config.get("ENGINE") == POSTGRESQL and config.get("NAME"):
        # A pool that soon gives up reconnecting is asked again by the next request, with no long back-off.
        pool = {"min_size": 2, "max_size": 24, "timeout": 3, "reconnect_timeout": 1}
        options = {"connect_timeout": 3, **GIVE_UP_ON_SILENCE, **({"pool": pool} if pooled else {})}
        config["CONN_HEALTH_CHECKS"] = True
    else:
        raise ValueError(url)
    return config | {"OPTIONS": options | config.get("OPTIONS", {})}


def mail(url: str) -> dict[str, Any]:
    if urlsplit(url).scheme not in environ.Env.EMAIL_SCHEMES:
        raise ValueError(url)
    return dict(environ.Env.email_url_config(url))


def site_url(url: str) -> SplitResult | None:
    if not url:
        return None
    parts = urlsplit(url.lower())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or parts.path.strip("/"):
        raise ValueError(url)
    return parts
