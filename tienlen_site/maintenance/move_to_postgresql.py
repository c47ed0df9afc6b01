"""Moving a site from the embedded database to PostgreSQL."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import Error, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

from tienlen_site.config import locations
from tienlen_site.runtime import site

from . import audit

ALIAS = "postgresql"
CHUNK = 1_000


def move(url: str, say: Callable[[str], None]) -> None:
    """The embedded database is only read, and the new one gets all of it or none."""
    if connection.vendor != "sqlite":
        raise CommandError("This site is on PostgreSQL already. Run this without DATABASE_URL.")
    with site.sole_use_of_data(), closing(_connect(url)) as target:
        site.migrate()
        _refuse_unless_empty(target)
        if fault := next(audit.faults(), None):
            raise CommandError(f"The books here are wrong, so nothing was moved. See `ledger_audit`: {fault}")
        say("Making the tables.")
        _run_on(url, "migrate", "--verbosity=0")
        try:
            rows = _copy_everything(target)
        except Error as error:
            raise CommandError(f"Nothing was moved: {error}") from None
        say(f"Copied and counted {rows:,} rows. Auditing the copy.")
        _run_on(url, "ledger_audit")


def _connect(url: str) -> BaseDatabaseWrapper:
    try:
        config = locations.database(url.strip(), settings.TIENLEN_DATA_DIR)
    except ValueError:
        config = {}
    if config.get("ENGINE") != locations.POSTGRESQL:
        raise CommandError("Give a URL like postgres://user:password@host:5432/name, with its password encoded.")
    connections.settings[ALIAS] = connections.configure_settings({"default": config})["default"]
    try:
        connections[ALIAS].ensure_connection()
    except Error as error:
        raise CommandError(f"PostgreSQL cannot be used: {' '.join(str(error).split())}") from None
    return connections[ALIAS]


def _refuse_unless_empty(target: BaseDatabaseWrapper) -> None:
    users = apps.get_model(settings.AUTH_USER_MODEL)
    if users._meta.db_table in target.introspection.table_names() and users._base_manager.using(ALIAS).exists():
        raise CommandError("That database has players in it. Give an empty one.")


def _run_on(url: str, *command: str) -> None:
    """In a process of its own, as migrations and the audit know only the site's one database."""
    env = os.environ | {"DATABASE_URL": url.strip(), "TIENLEN_DATA_DIR": str(settings.TIENLEN_DATA_DIR)}
    if locations.CHECKOUT:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(locations.CHECKOUT), env.get("PYTHONPATH"))))
    program = [sys.executable, "-P", "-c", "from tienlen_site.cli import main; main()"]
    ran = subprocess.run([*program, *command], env=env, capture_output=True, text=True)
    if ran.returncode:
        raise CommandError(
            f"`{command[0]}` failed on PostgreSQL, so keep to the embedded database:\n{ran.stdout}{ran.stderr}"
        )


def _copy_everything(target: Any) -> int:
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    # The first transaction keeps any other writer out of the original. References are checked as the second commits.
    with transaction.atomic(), transaction.atomic(using=ALIAS), target.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        for model in models:
            if model._base_manager.using(ALIAS).exists():  # what migrations made, perhaps under other ids
                cursor.execute(f"DELETE FROM {target.ops.quote_name(model._meta.db_table)}")
        rows = sum(_copy(model, target, cursor) for model in models)
        _carry_counters_over(models, target, cursor)
    return rows


def _carry_counters_over(models: list[type[Model]], target: Any, cursor: Any) -> None:
    """From the last id given, as reports and sessions may still name a row that has gone."""
    with connection.cursor() as embedded:
        last_ids = dict(embedded.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
    for meta in (model._meta for model in models):
        if last := last_ids.get(meta.db_table):
            counted = [target.ops.quote_name(meta.db_table), meta.pk.column, last]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", counted)


def _copy(model: type[Model], target: Any, cursor: Any) -> int:
    fields, quoted = model._meta.local_concrete_fields, target.ops.quote_name
    columns = ", ".join(quoted(field.column) for field in fields)
    rows = model._base_manager.order_by().values_list(*(field.attname for field in fields))
    with (
        target.wrap_database_errors,
        cursor.copy(f"COPY {quoted(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.iterator(CHUNK):
            copy.write_row([field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)])
    if (count := rows.count()) != rows.using(ALIAS).count():
        raise CommandError(f"Nothing was moved, as the copy of {model._meta.db_table} came out short.")
    return count
