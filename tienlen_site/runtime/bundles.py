"""Joins a page's scripts into one file, and its styles into another, as a round trip for each is most of a first visit.

A bundler would need Node.js on every host. This one needs only the plain imports and exports that the project writes.
"""

import posixpath
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

# On every page, so the modules in its bundle are left out of the others.
COMMON = "site/site.js"

_IMPORT = re.compile(r'^import (\{[^}]*\}|\* as \w+) from "(\.[^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|const|class) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?:/\*\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)
_SHEET = re.compile(r'^@import "(\.[^"]+)";\n', re.MULTILINE)
_URL = re.compile(r'url\("(?!data:)([^"]+)"\)')


def scripts(sources: Mapping[str, str]) -> dict[str, str]:
    """A bundle for each module that imports others and is imported by none. It takes that module's name."""
    imports = {name: [_beside(name, path) for _, path in _IMPORT.findall(text)] for name, text in sources.items()}
    imported = {name for names in imports.values() for name in names}
    common = _in_order(COMMON, imports)

    def bundle(entry: str) -> str:
        if entry == COMMON:
            return "export const modules = {};\n" + "".join(_module(name, sources[name]) for name in common)
        own = (_module(name, sources[name]) for name in _in_order(entry, imports) if name not in common)
        return f'import {{ modules }} from "{"../" * entry.count("/")}{COMMON}";\n' + "".join(own)

    return {name: bundle(name) for name in sources if imports[name] and name not in imported}


def styles(sources: Mapping[str, str]) -> dict[str, str]:
    """Each sheet that imports others, with those in their place."""

    def whole(name: str) -> str:
        # From the root, as the bundle may lie in another folder. Every sheet is one folder deep.
        text = _URL.sub(lambda url: f'url("../{_beside(name, url[1])}")', sources[name])
        return _SHEET.sub(lambda sheet: whole(_beside(name, sheet[1])), text)

    return {name: whole(name) for name, text in sources.items() if _SHEET.search(text)}


def _beside(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def _in_order(entry: str, imports: Mapping[str, list[str]]) -> list[str]:
    """A module and all that it needs, each after its own imports. A cycle raises."""
    needed, waiting = {}, [entry]
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed[name] = imports[name]
            waiting += imports[name]
    return list(TopologicalSorter(needed).static_order())


def _module(name: str, text: str) -> str:
    """It runs once, however many of a page's bundles hold it."""
    text = _COMMENT.sub("", text)
    exports = ", ".join(_EXPORT.findall(text))

    def binding(line: re.Match[str]) -> str:
        return f'const {line[1].removeprefix("* as ").replace(" as ", ": ")} = modules["{_beside(name, line[2])}"];\n'

    body = _EXPORT.sub("", _IMPORT.sub(binding, text))
    if odd := re.search(r"^(?:import|export) .*", body, re.MULTILINE):
        raise ValueError(f"{name} cannot be bundled: {odd[0]}")
    return f'modules["{name}"] ??= (() => {{\n{body}return {{ {exports} }};\n}})();\n'
