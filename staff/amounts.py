"""A number of chips as people type it."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from plumbing.text import normalised
from tables.web.labels import chips

LARGEST = 1_000_000

_MINUSES = str.maketrans("−–—‐", "----")
_AMOUNT = re.compile(r"(?P<sign>[+-]?) ?(?P<number>[0-9.,' ’_]*[0-9][.,]?)(?: ?chips?)?", re.IGNORECASE)
# Digits alone, or groups of three with one separator throughout. 0.500 and 1,000.500 are fractions.
_WHOLE = re.compile(r"[0-9]+|[1-9][0-9]{0,2}(?P<separator>[.,' ’_])[0-9]{3}(?:(?P=separator)[0-9]{3})*")


def parse(text: str) -> int:
    """A signed amount that staff may move at once."""
    typed = _AMOUNT.fullmatch(" ".join(normalised("NFKC", text).translate(_MINUSES).split()))
    if not typed:
        raise ValidationError(
            gettext("Write the amount in digits, such as 1,000 to give chips or -1,000 to take them.")
        )
    if not _WHOLE.fullmatch(typed["number"]):
        raise ValidationError(
            gettext("Chips are whole numbers. A comma, dot or space can only mark thousands, as in 1,500.")
        )
    digits = re.sub("[^0-9]", "", typed["number"]).lstrip("0")
    if not digits:
        raise ValidationError(gettext("Zero would change nothing."))
    if len(digits) > len(str(LARGEST)) or int(digits) > LARGEST:
        raise ValidationError(gettext("One adjustment moves at most %(largest)s chips.") % {"largest": chips(LARGEST)})
    return int(typed["sign"] + digits)
