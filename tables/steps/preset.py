"""A table whose cards and bots' seeds all follow from one secret, so that any number can be dealt and played alike."""

import hmac

from tables.state import TableState


def secret_of(source: bytes, deal_number: int) -> bytes:
    """A deal's own, which its record shows. It says nothing of the next deal's."""
    return hmac.digest(source, f"deal {deal_number}".encode(), "sha256")


def bots_seed(state: TableState) -> int:
    """The same at the same move of the same deal, whatever came of the deals before."""
    assert state.source is not None
    assert state.deal is not None
    return int.from_bytes(
        hmac.digest(state.source, f"bot {state.deal_number} {len(state.deal.moves)}".encode(), "sha256")[:4]
    )
