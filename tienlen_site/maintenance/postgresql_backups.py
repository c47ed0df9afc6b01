"""Backups through PostgreSQL's own programs. This module is a `backups.Copier`."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection
from django.utils import timezone

from plumbing.files import drafting
from tienlen_site.runtime import site

from . import restores

SUFFIX = ".dump"
# `pg_restore --clean` drops only what the dump holds, and would leave a newer release's tables.
EMPTY_THE_SCHEMA = """
    DO $$ DECLARE statement text; BEGIN
        FOR statement IN
            SELECT format('DROP TABLE IF EXISTS %s CASCADE', oid::regclass) FROM pg_class
            WHERE relnamespace = to_regnamespace(quote_ident(current_schema)) AND relkind = 'r' AND {ours}
            UNION ALL
            SELECT format('DROP ROUTINE IF EXISTS %s CASCADE', oid::regprocedure) FROM pg_proc
            WHERE pronamespace = to_regnamespace(quote_ident(current_schema)) AND {ours}
        LOOP EXECUTE statement; END LOOP;
    END $$
""".format(ours="oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')")  # and not an extension's
OTHER_CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND backend_type = 'client backend'
        AND pid <> pg_backend_pid()
"""


def own_files() -> list[Path]:
    return []


def size() -> int:
    return int(_ask("SELECT pg_database_size(current_database())"))


def write(target: Path) -> None:
    schema = _ask("SELECT quote_ident(current_schema)")
    _run("pg_dump", "--format=custom", f"--schema={schema}", f"--file={target}", connects=True)


def looks_whole(backup: Path) -> bool:
    with backup.open("rb") as file:
        return file.read(5) == b"PGDMP"


def check(backup: Path) -> set[tuple[str, str]]:
    _run("pg_restore", f"--file={os.devnull}", str(backup.resolve()))
    rows = _run("pg_restore", "--data-only", "--table=django_migrations", "--file=-", str(backup.resolve()))
    migrations = set(re.findall(r"^\d+\t(\w+)\t(\w+)\t", rows, re.MULTILINE))
    if not {app for app, _ in migrations} >= {"ledger", "tables"}:
        raise CommandError("it holds no Tien Len site")
    return migrations


def restore(backup: Path, *, keep: bool) -> Path | None:
    if _ask(OTHER_CONNECTIONS):
        raise CommandError("Another process is using the database. Stop every web and worker first")
    schema, kept = _ask("SELECT current_schema"), None
    if not re.search(f" TABLE {re.escape(schema)} ledger_transfer ", _run("pg_restore", "-l", str(backup.resolve()))):
        raise CommandError(f"its tables are not in the schema {schema}")
    if keep and connection.introspection.table_names():
        kept = settings.TIENLEN_DATA_DIR / f"tienlen-replaced-{timezone.now():%Y%m%d-%H%M%S-%f}{SUFFIX}"
        try:
            with drafting(kept) as draft:
                write(draft)
        except CommandError as error:
            raise CommandError(f"the present database cannot be kept ({error}). Add --keep-nothing") from None
    with TemporaryDirectory(dir=settings.TIENLEN_DATA_DIR) as folder:
        # Not a pipe: psql would commit whatever had come when pg_restore failed.
        script = f"--file={folder}/restore.sql"
        _run("pg_restore", "--no-owner", "--no-privileges", f"--schema={schema}", script, str(backup.resolve()))
        at_once = ("--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1")
        _run("psql", *at_once, f"--command={EMPTY_THE_SCHEMA}", script, connects=True)
    # Now, as the machine that starts first may be another.
    site.migrate()
    restores.announce()
    return kept


def _ask(query: str) -> Any:
    try:
        with connection.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchone()[0]
    except Error as error:
        raise CommandError(" ".join(str(error).split())) from None


def _run(program: str, *options: str, connects: bool = False) -> str:
    command, env = [program, *options], dict(os.environ)
    if connects:
        [_, *arguments], login = connection.client.settings_to_cmd_args_env(connection.settings_dict, options)
        command = [program, "--no-password", *arguments]
        env |= (login or {}) | {"PGOPTIONS": connection.settings_dict["OPTIONS"].get("options", "")}
    try:
        ran = subprocess.run(command, env=env, capture_output=True, text=True)
    except FileNotFoundError:
        raise CommandError(f"{program} is not on PATH. Install postgresql-client, as new as the server") from None
    if ran.returncode:
        raise CommandError(" ".join(ran.stderr.split()))
    return ran.stdout
