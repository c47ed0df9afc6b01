"""Names as people type them."""

import re
import string
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

SHORTEST, LONGEST = 2, 30
PUNCTUATION = " ._-"

_TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
# The Icelandic eth is often typed for Đ, which it matches in capitals.
_LOOKALIKES = str.maketrans("Ðð", "Đđ")
_STAND_INS = str.maketrans("034578", "oeastb")
_RESERVED = {"guest", "khach", "bot", "deleted"}
_RESERVED_JOINED = re.compile("bot(mai|lan|cuc|truc)|(easy|normal|expert)bot|bot(easy|normal|expert)")


def tidy(text: str) -> str:
    """Text as it is shown: composed, with single spaces and nothing invisible."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    visible = "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cf", "Cs"))
    return " ".join(unicodedata.normalize("NFC", visible).translate(_LOOKALIKES).split())


def key(name: str) -> str:
    """What all the ways of typing one name have in common. Accents count: Đức is not Duc."""
    decomposed = unicodedata.normalize("NFD", tidy(name).casefold())
    # Keyboards disagree on which vowel takes the tone (Hòa, Hoà), so it moves to the end of its run of vowels.
    return re.sub(
        "[aeiouy\u0300-\u036f]+", lambda run: _TONE.sub("", run[0]) + "".join(_TONE.findall(run[0])), decomposed
    )


def plain(text: str) -> str:
    """Lower case without accents, for searching."""
    return "".join(letter for letter in key(text) if not unicodedata.combining(letter)).replace("đ", "d")


def validate(name: str) -> None:
    """Refuse a tidied name that a person may not take."""
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(_("Use %(low)d to %(high)d characters.") % {"low": SHORTEST, "high": LONGEST})
    # One alphabet, so that no name can imitate another with Cyrillic or Greek letters.
    if not all(map(_allowed, name)) or not any(letter.isalnum() for letter in name):
        raise ValidationError(_("Use Vietnamese or English letters, digits, spaces and . _ - only."))
    if _passes_for_a_guest_or_bot(name):
        raise ValidationError(_("That name looks like a guest's or a bot's. Choose another."))


def _allowed(letter: str) -> bool:
    base = plain(letter)
    return letter in PUNCTUATION or (base.isascii() and base.isalnum())


def _passes_for_a_guest_or_bot(name: str) -> bool:
    spelled = plain(name)
    parts = re.findall("[a-z0-9]+", spelled)
    joined = "".join(parts)
    # Digits at a word's end are a number, as in a birthday. Only the others may stand for letters.
    disguised = [word.rstrip(string.digits).translate(_STAND_INS) for word in (*parts, joined)]
    imitates = disguised[-1].startswith(("guest", "deleted")) or _RESERVED_JOINED.match(disguised[-1])
    return bool(imitates or _RESERVED & {*disguised, *re.findall("[a-z]+", spelled)})
