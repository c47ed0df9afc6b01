"""What becomes of a guest's seat as they sign up or in. This module is an `accounts.guest_seats.GuestSeats`."""

from contextlib import suppress

from accounts.models import User
from plumbing.refusal import Refusal
from tables import selectors, services

table_of, may_take_over, welcome = selectors.table_of, services.may_take_over, services.welcome


def leave_any_table(user: User) -> None:
    if table_id := selectors.table_of(user.pk):
        with suppress(Refusal):
            services.leave(user, table_id)


def carry_seat_over(guest: User, account: User) -> None:
    """For a guest who has signed in, and so can never come back to their seat."""
    if table_id := selectors.table_of(guest.pk) or selectors.table_just_ended(guest.pk):
        try:
            services.take_over(account, guest, table_id)
        except Refusal:
            leave_any_table(guest)
