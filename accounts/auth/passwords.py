"""Passwords as people type them, and the cost of checking one."""

import unicodedata
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpResponseBase

from accounts.names import TONE
from plumbing.text import normalised

View = Callable[..., HttpResponseBase]


class Hasher(Argon2PasswordHasher):
    """OWASP's parameters. Django's own take 100 MB and eight threads for each password."""

    time_cost, memory_cost, parallelism = 2, 19 * 1024, 1


def normal(password: str) -> str:
    return normalised("NFKC", password)


def spellings(typed: str) -> list[str]:
    """The forms in which a password may be stored, as the first release hashed whatever the keyboard sent."""
    # Vietnamese keyboards in their "tổ hợp" mode compose ă, â, ê, ô, ơ and ư, and send the tone after the letter.
    letters = (unicodedata.normalize("NFD", letter) for letter in normalised("NFC", typed))
    tones_apart = "".join(
        unicodedata.normalize("NFC", TONE.sub("", each)) + "".join(TONE.findall(each)) for each in letters
    )
    forms = [
        normal(typed),
        typed,
        unicodedata.normalize("NFC", typed),
        unicodedata.normalize("NFD", typed),
        tones_apart,
    ]
    return list(dict.fromkeys(forms))


def hashing(view: View) -> View:
    """Mark a page whose POST hashes a password. The web process has these wait their turn, holding no thread."""

    @wraps(view)
    def marked(*args: Any, **kwargs: Any) -> HttpResponseBase:
        return view(*args, **kwargs)

    marked.hashes_passwords = True  # type: ignore[attr-defined]
    return marked
