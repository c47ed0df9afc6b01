"""What concerns a player in every app. The names here were released when it was one module."""

from tables.lobby.guest_seats import leave_any_table
from tables.lobby.refills import may_refill, refill

from .personal_data import delete, explained, me, own_data, statement_line

__all__ = ["delete", "explained", "leave_any_table", "may_refill", "me", "own_data", "refill", "statement_line"]
