"""The offer of a refill, for a player who cannot afford a seat."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from ledger import services as ledger
from plumbing.refusal import Refusal
from tables import selectors


class RefillOffer(NamedTuple):
    wait: timedelta  # none, when it can be claimed now

    @property
    def at(self) -> datetime:
        """The first whole minute at which it can be claimed."""
        return (timezone.now() + self.wait + timedelta(minutes=1)).replace(second=0, microsecond=0)


def refill_offer(user: User | None, holdings: selectors.Holdings) -> RefillOffer | None:
    """For a player who is short of chips."""
    if user is None or holdings.balance + holdings.held >= ledger.REFILL_TO or user.wallet is None:
        return None
    return RefillOffer(ledger.refill_wait(user.wallet))


@transaction.atomic
def refill(user: User) -> None:
    if user.is_program:
        raise Refusal("not_eligible", why="not_for_programs")
    if user.wallet is None:
        raise Refusal("account_required")
    ledger.lock(user.wallet, ledger.mint())
    holdings = selectors.holdings(user)
    if ledger.refill(user.wallet, owned=holdings.balance + holdings.held) is None:
        raise Refusal("not_eligible", why="no_refill")
