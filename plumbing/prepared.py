"""Queries that are asked very often. The ORM takes ten times longer to build one than the database does to answer."""

import inspect
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from msgspec.json import encode

Row = TypeVar("Row")


class Blank(Expression):
    """Stands for a value while a query is built."""

    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Compiled(NamedTuple):
    sql: str
    parameters: Sequence[Any]
    converters: list[tuple[int, Any, Any]]
    make: Callable[[list[Any]], Any]


class prepared(Generic[Row]):
    """Decorates a function that gives a queryset, which is then built once. Calling it gives a list of the rows.

    The function is given blanks, so it may only filter by its arguments: numbers, text, times, and lists of ids for
    `sql.among`. It gives whole models with no `select_related`, or a `values_list`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled: dict[str, _Compiled] = {}

    def __call__(self, *values: object) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.vendor not in self._compiled:
            self._compiled[connection.vendor] = self._compile(connection)
        sql, parameters, converters, make = self._compiled[connection.vendor]
        filled = [adapted(values[each.place], connection) if isinstance(each, Blank) else each for each in parameters]
        with connection.cursor() as cursor:
            cursor.execute(sql, filled)
            rows = list(map(list, cursor.fetchall()))
        for place, convert, column in converters:
            for row in rows:
                row[place] = convert(row[place], column, connection)
        return list(map(make, rows))

    def first(self, *values: object) -> Row | None:
        return next(iter(self(*values)), None)

    def _compile(self, connection: Any) -> _Compiled:
        rows: Any = self._build(*map(Blank, range(len(inspect.signature(self._build).parameters))))
        compiler = rows.query.get_compiler(connection=connection)
        sql, parameters = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        by_place = compiler.get_converters(columns).items()
        converters = [(place, convert, column) for place, (each, column) in by_place for convert in each]
        make: Callable[[list[Any]], Any] = tuple
        if not rows.query.selected:
            make = partial(rows.model.from_db, DEFAULT_DB_ALIAS, [column.target.attname for column in columns])
        return _Compiled(sql, parameters, converters, make)


def insert(row: Model) -> None:
    """Store a new row, without its `save` or any signal."""
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(type(row))
    with connection.cursor() as cursor:
        cursor.execute(sql, [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields])
        [[row.pk]] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    blanks, key = ", ".join(["%s"] * len(fields)), model._meta.pk.column
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({blanks}) RETURNING "{key}"', fields


def adapted(value: object, connection: Any) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return encode(value).decode() if isinstance(value, list) and connection.vendor == "sqlite" else value
