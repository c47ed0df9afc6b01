"""Queries about thousands of values at once."""

from collections.abc import Collection

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL
from msgspec.json import encode

from .prepared import Blank, adapted


def among(field: str, values: Collection[int] | Collection[str] | Blank) -> Q:
    """`field__in` with all the values as one parameter: thousands of placeholders are slow, and SQLite caps them."""
    if not values:
        return Q(pk__in=[])
    if isinstance(values, Blank):
        parameter, element = values, "bigint"  # a blank must be filled with integers
    else:
        parameter = adapted(list(values), connection)
        element = "bigint" if isinstance(next(iter(values)), int) else "text"
    on_sqlite = connection.vendor == "sqlite"
    listed = RawSQL("SELECT value FROM json_each(%s)" if on_sqlite else f"SELECT unnest(%s::{element}[])", [parameter])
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


def execute(sql: str, *parameters: object) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, [adapted(each, connection) for each in parameters])
