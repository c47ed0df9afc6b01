"""Text as people type it."""

import unicodedata
from typing import Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

LONGEST_TYPED = 1_000


def normalised(form: Literal["NFC", "NFKC"], typed: str) -> str:
    """Raises ValidationError for too long a text, as a run of accents takes time by the square of its length."""
    if len(typed) > LONGEST_TYPED:
        raise ValidationError(_("That is too long."))
    return unicodedata.normalize(form, typed)
