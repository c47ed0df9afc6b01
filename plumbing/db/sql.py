"""Plain SQL: for queries about thousands of values, and for the few where the ORM's own time shows in a profile."""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL
from msgspec.json import encode


def among(field: str, values: Collection[int] | Collection[str]) -> Q:
    """`field__in` with all the values as one parameter: thousands of placeholders are slow, and SQLite caps them."""
    if not values:
        return Q(pk__in=[])
    if connection.vendor == "sqlite":
        listed = RawSQL("SELECT value FROM json_each(%s)", [encode(list(values)).decode()])
    else:
        element = "bigint" if isinstance(next(iter(values)), int) else "text"
        listed = RawSQL(f"SELECT unnest(%s::{element}[])", [list(values)])
    return Q(**{f"{field}__in": listed})


def given(rows: Collection[tuple[int | str, ...]], **columns: str) -> tuple[str, str]:
    """SQL for a table named `given`, with columns of the named SQL types, and its one parameter.

    A query can join it and return only the rows that differ, which is far cheaper than fetching all to compare.
    """
    if connection.vendor == "sqlite":
        cell, source = "json_extract(value, '$[{}]')", "json_each(%s)"
    else:
        cell, source = "value ->> {}", "json_array_elements(%s::json)"
    cells = (f"CAST({cell.format(place)} AS {kind}) AS {name}" for place, (name, kind) in enumerate(columns.items()))
    return f"(SELECT {', '.join(cells)} FROM {source}) AS given", encode(list(rows)).decode()


def execute(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    """The rows, if it gives any."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []
