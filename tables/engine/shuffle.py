"""The checkable shuffle: the deck is a function of a secret that was committed to and of the players' seeds."""

import hashlib
import hmac
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from .cards import HAND_SIZE, NAMES, SEATS, Card, Cards, gather

SECRET_BYTES = 32
NO_SEED = bytes(SECRET_BYTES)


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


@dataclass(frozen=True, slots=True)
class Shuffle:
    secret: bytes = field(repr=False)
    seeds: tuple[bytes, ...] = field(repr=False)

    def deck(self) -> list[Card]:
        deck, stream = list(range(len(NAMES))), self._stream()
        for place in range(len(deck) - 1, 0, -1):
            # Bytes past the last whole multiple would favour the low places.
            limit = 256 - 256 % (place + 1)
            other = next(byte for byte in stream if byte < limit) % (place + 1)
            deck[place], deck[other] = deck[other], deck[place]
        return deck

    def hands(self) -> tuple[Cards, ...]:
        deck = self.deck()
        return tuple(gather(deck[HAND_SIZE * seat : HAND_SIZE * (seat + 1)]) for seat in range(SEATS))

    def _stream(self) -> Iterator[int]:
        for block in count():
            yield from hmac.digest(self.secret, b"".join(self.seeds) + block.to_bytes(4, "big"), "sha256")
