"""CSV that spreadsheets open as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

TYPE = "text/csv; charset=utf-8"
EXCEL_READS_UTF8 = "\ufeff"
_FORMULA_OR_NUMBER = re.compile(r"[=+\-@\t\r]|[\d.][\d .,:/eE+-]*$")


def encoded(chunks: Iterable[Sequence[Sequence[object]]]) -> Iterator[bytes]:
    yield EXCEL_READS_UTF8.encode()
    for chunk in chunks:
        lines = io.StringIO()
        csv.writer(lines).writerows(chunk)
        yield lines.getvalue().encode()


def text(typed: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running it as a formula, or reading 007 as 7."""
    return f"'{typed}" if _FORMULA_OR_NUMBER.match(typed) else typed
