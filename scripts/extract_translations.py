"""Bring the .po files into step with the strings in the code. Then fill in each empty msgstr."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
LOCALE = ROOT / "tienlen_site" / "locale"
FOLDERS = (
    "templates",
    "tienlen_site",
    "staff",
    "lobby",
    "players",
    "gatherings",
    "practice",
    "tables",
    "accounts",
    "ledger",
    "plumbing",
)
SUFFIXES = {"django": (".py", ".html", ".txt"), "djangojs": (".js",)}
LAZY = {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}
KEYWORDS = DEFAULT_KEYWORDS | LAZY | {"gettext_noop": None}


def sources(domain: str) -> Iterator[Path]:
    for folder in FOLDERS:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in SUFFIXES[domain]:
                yield path


def marked_strings(domain: str) -> Catalog:
    catalog = Catalog()
    for path in sources(domain):
        text = path.read_text(encoding="utf-8")
        if path.suffix in (".html", ".txt"):
            text = "\n".join(line.strip() for line in templatize(text).splitlines())
        method = "javascript" if path.suffix == ".js" else "python"
        found = extract(method, io.BytesIO(text.encode()), KEYWORDS, options={"parse_template_string": True})
        for _, message, _, context in found:
            catalog.add(message, context=context)
    return catalog


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


if __name__ == "__main__":
    for po in LOCALE.rglob("*.po"):
        translated = read(po)
        translated.update(marked_strings(po.stem), no_fuzzy_matching=True, update_creation_date=False)
        with po.open("wb") as file:
            write_po(file, translated, width=120, no_location=True, sort_output=True, ignore_obsolete=True)
