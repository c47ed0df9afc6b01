import json
from collections.abc import Collection

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL


def among(field: str, values: Collection[int] | Collection[str]) -> Q:
    """`field__in` with all the values as one parameter: thousands of placeholders are slow, and SQLite caps them."""
    if not values:
        return Q(pk__in=[])
    if connection.vendor == "sqlite":
        listed = RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])
    else:
        element = "bigint" if isinstance(next(iter(values)), int) else "text"
        listed = RawSQL(f"SELECT unnest(%s::{element}[])", [list(values)])
    return Q(**{f"{field}__in": listed})
