"""Names as people type them."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from plumbing.text import normalised

SHORTEST, LONGEST = 2, 30
LONGEST_NICKNAME = 20
PUNCTUATION = " ._-"

TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
# The Icelandic eth is often typed for Đ, which it matches in capitals.
_LOOKALIKES = str.maketrans("Ðð", "Đđ")
_STAND_INS = str.maketrans("034578", "oeastb")

# Unicode's confusables, as far as they fall within the letters that a name may hold.
_ALIKE = ({"I", "l", "1"}, {"i", "1"}, {"O", "o", "0"})
_ONE_OF_EACH_ALIKE = str.maketrans("i10", "llo")
_VIETNAMESE_MARKS = "\u0300\u0301\u0302\u0303\u0306\u0309\u031b\u0323"
_READ_AS_VIETNAMESE = str.maketrans("\u030c\u0304\u030b\u0311", "\u0306\u0303\u0303\u0302")
_OFTEN_MISSPELT = str.maketrans("\u0309", "\u0303")  # hỏi for ngã


class _Role(NamedTuple):
    """What a name may not be taken for."""

    ends: tuple[str, ...]  # at the start or end of a name, with any accents
    words: tuple[str, ...]  # as whole words, with any accents
    spelled: tuple[str, ...]  # as whole words, with these accents or fewer: Bột and Quân Trí are names


_GUEST_OR_BOT = _Role(
    (
        "guest",
        "deleted",
        *(each for level in ("easy", "normal", "expert") for each in (f"bot {level}", f"{level} bot")),
    ),
    ("guest", "deleted", "khach"),
    ("bot", "bót mai", "bót lan", "bót cúc", "bót trúc"),
)
_GUEST_OR_SITES_BOT = _GUEST_OR_BOT._replace(spelled=_GUEST_OR_BOT.spelled[1:])  # a program may call itself a bot
_STAFF = _Role(
    (
        "admin",
        "administrator",
        "moderator",
        "superuser",
        "quan tri vien",
        "ban quan tri",
        "ban quan ly",
        "tien len team",
    ),
    ("admin", "mod", "staff", "support", "system", "official", "operator", "manager", "qtv", "bqt", "cskh"),
    (
        "quản trị",
        "quản lý",
        "quản lí",
        "điều hành viên",
        "ban điều hành",
        "nhân viên",
        "hỗ trợ",
        "hệ thống",
        "kiểm duyệt",
    ),
)


def tidy(text: str) -> str:
    """Text as it is shown: composed, with single spaces and nothing invisible."""
    spaced = " ".join(normalised("NFKC", text).split())
    visible = "".join(letter for letter in spaced if unicodedata.category(letter) not in ("Cc", "Cf", "Cs"))
    return " ".join(unicodedata.normalize("NFC", visible).translate(_LOOKALIKES).split())


def key(name: str) -> str:
    """What all the ways of typing one name have in common. Accents count: Đức is not Duc."""
    decomposed = unicodedata.normalize("NFD", tidy(name).casefold())
    # Keyboards disagree on which vowel takes the tone (Hòa, Hoà), so it moves to the end of its run of vowels.
    return re.sub(
        "[aeiouy\u0300-\u036f]+", lambda run: TONE.sub("", run[0]) + "".join(TONE.findall(run[0])), decomposed
    )


def plain(text: str) -> str:
    """Lower case without accents, for searching."""
    return "".join(letter for letter in key(text) if not unicodedata.combining(letter)).replace("đ", "d")


def outline(name: str) -> str:
    """What names that may read alike have in common. It finds the few to put to `read_alike`."""
    return "".join(_glyphs(plain(name))).translate(_ONE_OF_EACH_ALIKE)


def read_alike(one: str, other: str) -> bool:
    """Whether a player could take one name for the other: AIan Ly or alan_ly for Alan Ly, but not Ian for Lan."""
    if outline(one) != outline(other) or _accents(one) != _accents(other):
        return False
    pairs = zip(_glyphs(one), _glyphs(other), strict=False)
    return all(a.lower() == b.lower() or any({a, b} <= alike for alike in _ALIKE) for a, b in pairs)


def validate(name: str, *, program: bool = False) -> None:
    """Refuse a tidied name that a player may not take."""
    validate_spelling(name)
    if _passes_for(_GUEST_OR_SITES_BOT if program else _GUEST_OR_BOT, name):
        raise ValidationError(_("That name looks like a guest's or a bot's. Choose another."))
    if _passes_for(_STAFF, name) or outline(name) == outline("Tiến Lên"):
        raise ValidationError(_("That name looks like one of the site's staff. Choose another."))


def validate_nickname(nickname: str) -> None:
    if not SHORTEST <= len(nickname) <= LONGEST_NICKNAME:
        raise ValidationError(
            _("A nickname has %(low)d to %(high)d characters.") % {"low": SHORTEST, "high": LONGEST_NICKNAME}
        )
    validate(nickname)


def with_nickname(guest_name: str, nickname: str) -> str:
    """Such as "Lan (Guest 4821)". No account can have brackets, so it takes nobody's name and passes for none."""
    return f"{nickname} ({guest_name.rpartition('(')[2].removesuffix(')')})"


def nickname_in(name: str) -> str:
    return name.rpartition(" (")[0]


def has_profile(name: str) -> bool:
    """No account may take a name like a guest's, a bot's or a deleted one's. board/labels.js says the same."""
    return not re.fullmatch(r".*\)|(Guest|Khách|Deleted) \d+|Bot (Mai|Lan|Cúc|Trúc)|\??", name)


def validate_spelling(name: str) -> None:
    """All that `createsuperuser` asks of a name."""
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(_("Use %(low)d to %(high)d characters.") % {"low": SHORTEST, "high": LONGEST})
    # One alphabet, so that no name can imitate another with Cyrillic or Greek letters.
    if not all(map(_allowed, name)) or not any(letter.isalnum() for letter in name):
        raise ValidationError(_("Use Vietnamese or English letters, digits, spaces and . _ - only."))


def _allowed(letter: str) -> bool:
    base = plain(letter)
    return letter in PUNCTUATION or (base.isascii() and base.isalnum())


def _glyphs(name: str) -> list[str]:
    bare = "".join(letter for letter in unicodedata.normalize("NFD", name) if letter.isalnum())
    return list(re.sub("vv", "w", re.sub("rn", "m", bare, flags=re.I), flags=re.I))


def _accents(text: str, alike: dict[int, int] | None = None) -> Counter[str]:
    marks = unicodedata.normalize("NFD", text).translate(_READ_AS_VIETNAMESE).translate(alike or {})
    return Counter(mark for mark in marks if mark in _VIETNAMESE_MARKS)


def _passes_for(role: _Role, name: str) -> bool:
    whole = _undisguised(name)
    if any(whole.startswith(end) or whole.endswith(end) for end in map(outline, role.ends)):
        return True
    runs = [(_undisguised(words), _accents(words, _OFTEN_MISSPELT)) for words in set(_runs_of_words(name, role))]
    return any(letters == word for word in map(outline, role.words) for letters, _ in runs) or any(
        letters == outline(word) and accents <= _accents(word, _OFTEN_MISSPELT)
        for word in role.spelled
        for letters, accents in runs
    )


def _undisguised(text: str) -> str:
    # Digits at the end are a number, as in a birthday. Only the others may stand for letters.
    return outline("".join(_glyphs(text)).rstrip(string.digits).translate(_STAND_INS))


def _runs_of_words(name: str, role: _Role) -> Iterator[str]:
    at_capitals = "".join(f" {b}" if a.islower() and b.isupper() else b for a, b in pairwise(f" {name}"))
    for text, word in ((name, r"[^\W_]+"), (at_capitals, r"[^\W\d_]+")):
        words = re.findall(word, text)
        runs = (words[start:end] for end in range(len(words) + 1) for start in range(end))
        yield from ("".join(run) for run in runs if role is _STAFF or not _is_name_and_initial(run, name))


def _is_name_and_initial(run: list[str], name: str) -> bool:
    """Khắc H. is not Khách, though Khac-h and K h a c h are."""
    if len(run) != 2 or len(run[0]) < 2 or len(run[1]) != 1 or " ".join(run) not in name:
        return False
    return run[1].isupper() or f"{' '.join(run)}." in name or bool(_accents(run[0]))
