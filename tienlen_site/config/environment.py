"""Reading settings from the environment and from `.env`. One that makes no sense is refused by name."""

import difflib
import io
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import environ

Value = TypeVar("Value")

SETTING = re.compile(
    r"""(export\s+)? (?P<name>[\w.-]+) \s*=
        ( \s* (?P<quote>["']) (?P<quoted>(\\.|(?!(?P=quote))[^\\])*) (?P=quote) \s* (\#.*)?
        | (?P<bare>(?!\s*["']).*?) (\s+\#.*)? )""",
    re.VERBOSE,
)
MEANINGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class SettingError(Exception):
    pass


class UnencodedPassword(ValueError):
    pass


class Environment:
    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = {name: value.strip() for name, value in values.items() if value.strip()}
        self._known = {"TIENLEN_ENV_FILE"}

    @classmethod
    def load(cls, default_file: Path) -> "Environment":
        """The process's own variables win over the file's."""
        named = os.environ.get("TIENLEN_ENV_FILE")
        path = Path(named) if named else default_file
        from_file = _read_file(path) if named or path.is_file() else {}
        return cls(from_file | {name: value for name, value in os.environ.items() if value.strip()})

    def text(self, name: str, default: str = "") -> str:
        self._known.add(name)
        return self._values.get(name, default)

    def parsed(self, name: str, parse: Callable[[str], Value], expected: str, *, default: str) -> Value:
        try:
            return parse(self.text(name, default))
        except UnencodedPassword:
            how = "write / as %2F, ? as %3F, # as %23, @ as %40, [ as %5B, ] as %5D and % as %25"
            raise SettingError(f"{name} has a password that must be percent-encoded: {how}.") from None
        except (ValueError, KeyError):
            # An address may hold a password.
            found = "" if name.endswith("_URL") else f", not {self.text(name)!r}"
            raise SettingError(f"{name} must be {expected}{found}.") from None

    def flag(self, name: str, *, default: bool) -> bool:
        return self.parsed(name, lambda text: MEANINGS[text.lower()], "true or false", default=str(default))

    def count(self, name: str, *, default: int, least: int, most: int) -> int:
        expected = f"a whole number from {least} to {most}"
        return self.parsed(name, lambda text: _within(int(text), least, most), expected, default=str(default))

    def milliseconds(self, name: str, *, default_seconds: int, may_be_zero: bool) -> int:
        def parse(text: str) -> int:
            # A decimal comma is fine, but 1,000 could mean either of two numbers.
            seconds = float(re.sub(r"^(0,\d+|\d*,\d\d?)$", lambda found: found[0].replace(",", "."), text))
            return round(1000 * _within(seconds, 0 if may_be_zero else 0.001, 86_400))

        expected = f"a number of seconds, {'from' if may_be_zero else 'above'} 0 and at most 86400"
        return self.parsed(name, parse, expected, default=str(default_seconds))

    def unknown(self) -> list[str]:
        """A warning for each variable that looks like ours but that nothing has read."""
        return [
            f"{name} is not a setting, and is ignored."
            + "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(name, self._known, 1))
            for name in self._values
            if name.startswith("TIENLEN_") and name not in self._known
        ]


Number = TypeVar("Number", int, float)


def _within(number: Number, least: float, most: float) -> Number:
    if not least <= number <= most:
        raise ValueError(number)
    return number


def _read_file(path: Path) -> dict[str, str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise SettingError(f"The settings file {path} (TIENLEN_ENV_FILE) cannot be read as UTF-8: {error}") from None

    class File(environ.Env):
        ENVIRON: dict[str, str] = {}

    for number, line in enumerate(map(str.strip, lines), 1):
        if setting := SETTING.fullmatch(line):
            File.read_env(io.StringIO(_spelt_strictly(setting)), overwrite=True)
        elif line and not line.startswith("#"):
            raise SettingError(f"{path}, line {number}: write a setting as NAME=value.")
    return File.ENVIRON


def _spelt_strictly(setting: re.Match[str]) -> str:
    """django-environ takes no spaces round the = and no comment, and drops a backslash that escapes nothing."""
    name, quote = setting["name"].upper(), setting["quote"]
    if quote is None:
        return f"{name}={setting['bare'].strip()}"
    escaped = ("\\", "'", quote)
    kept = re.sub(r"\\(.)", lambda pair: pair[0] if pair[1] in escaped else "\\" + pair[0], setting["quoted"])
    return f'{name}="{kept}"'
