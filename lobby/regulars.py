"""What the lobby knows of someone who has been here before."""

from typing import NamedTuple

from accounts.models import User
from tables import selectors
from tables.models import Rating, Seat


class Regular(NamedTuple):
    ratings: list[Rating]
    last_session: Seat | None
    table_left: str | None  # whose seat they may take back


def about(user: User | None) -> Regular | None:
    """None for a stranger, or a guest who has yet to play."""
    if user is None:
        return None
    ratings = [] if user.is_guest else list(user.ratings.order_by("-sessions"))
    regular = Regular(ratings, selectors.history(user).first(), selectors.table_left(user.pk))
    return None if user.is_guest and not any(regular) else regular
