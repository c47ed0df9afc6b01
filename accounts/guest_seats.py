"""The way from accounts to what knows of tables."""

from importlib import import_module
from typing import Protocol, cast

from django.conf import settings

from .models import User


class GuestSeats(Protocol):
    """Tables come after accounts, so the setting TIENLEN_GUEST_SEATS names what knows of them."""

    def table_of(self, user_id: int) -> str | None: ...

    def may_take_over(self, user: User, table_id: str) -> bool: ...

    def welcome(self, user: User) -> None: ...

    def carry_seat_over(self, guest: User, account: User) -> None: ...


def keeper() -> GuestSeats:
    return cast(GuestSeats, import_module(settings.TIENLEN_GUEST_SEATS))
