from typing import Any

from django.db.models import QuerySet


def delete_in_batches(rows: QuerySet[Any], size: int = 200) -> None:
    """A transaction for each few rows, so that no move waits long for the database."""
    while batch := list(rows.values_list("pk", flat=True)[:size]):
        rows.filter(pk__in=batch).delete()
