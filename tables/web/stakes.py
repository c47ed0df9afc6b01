"""What someone can do about a buy-in."""

from ledger import services as ledger


def way_on(buy_in: int, means: int | None, *, refill_due: bool = False) -> str | None:
    """None for someone who can afford a seat. `means` is None for someone with no account."""
    if means is None:
        return "sign_up" if 0 < buy_in <= ledger.WELCOME_CHIPS else "beyond_a_newcomer" if buy_in else None
    return None if buy_in <= means else "refill" if refill_due and buy_in <= ledger.REFILL_TO else "lower_stake"
