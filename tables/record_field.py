"""A finished deal's record, in about a fifth of the room. It reads and writes as the plain JSON that it stands for."""

import hashlib
from contextlib import suppress
from typing import Any, TypeAlias

from django.db import models

Json: TypeAlias = dict[str, Any]

PACKED = "packed"  # this key holds the hands, moves and shuffle. A new layout needs a new key.
NO_SEED = "00" * 32
MOVERS = {"player": "p", "bot": "b", "timeout": "t"}
_BY = {letter: by for by, letter in MOVERS.items()}


class RecordField(models.JSONField[Any, Any]):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        stored = super().from_db_value(value, expression, connection)
        return unpacked(stored) if isinstance(stored, dict) and PACKED in stored else stored

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        return super().get_db_prep_save(packed(value) if isinstance(value, dict) else value, connection)


def packed(record: Json) -> Json:
    """One that would not come back exactly is left as it is."""
    with suppress(LookupError, TypeError, ValueError):
        shuffle = record["shuffle"]
        parts = (
            ["".join(hand) for hand in record["hands"]],
            [f"{move['seat']}{MOVERS[move['by']]}{''.join(move['cards'])}" for move in record["moves"]],
            [shuffle["secret"], *("-" if seed == NO_SEED else seed for seed in shuffle["seeds"])],
        )
        rest = {key: value for key, value in record.items() if key not in ("hands", "moves", "shuffle")}
        small = rest | {PACKED: "|".join(" ".join(part) for part in parts)}
        if unpacked(small) == record:
            return small
    return record


def unpacked(small: Json) -> Json:
    hands, moves, (secret, *seeds) = (part.split() for part in small[PACKED].split("|"))
    return {key: value for key, value in small.items() if key != PACKED} | {
        "hands": [_cards(hand) for hand in hands],
        "moves": [{"seat": int(move[0]), "cards": _cards(move[2:]), "by": _BY[move[1]]} for move in moves],
        "shuffle": {
            "commitment": hashlib.sha256(bytes.fromhex(secret)).hexdigest(),
            "secret": secret,
            "seeds": [NO_SEED if seed == "-" else seed for seed in seeds],
        },
    }


def _cards(joined: str) -> list[str]:
    return [joined[start : start + 2] for start in range(0, len(joined), 2)]
