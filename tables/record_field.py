"""A JSON field that stores a finished deal's record compressed, in under a third of the space."""

import hashlib
import zlib
from base64 import b64decode, b64encode
from typing import Any

import msgspec
from django.db import models

BULKY = ("hands", "moves", "shuffle")  # the other keys stay plain, for queries
MOVERS = {"p": "player", "b": "bot", "t": "timeout"}


class RecordField(models.JSONField[Any, Any]):
    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if isinstance(value, dict):
            bulk = msgspec.json.encode({key: value[key] for key in BULKY if key in value})
            rest = {key: each for key, each in value.items() if key not in BULKY}
            value = rest | {"zlib": b64encode(zlib.compress(bulk)).decode()}
        return super().get_db_prep_save(value, connection)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        match super().from_db_value(value, expression, connection):
            case {"zlib": compressed, **rest}:
                return rest | msgspec.json.decode(zlib.decompress(b64decode(compressed)))
            case {"packed": packed, **rest}:
                return rest | _unpacked(packed)
            case plain:
                return plain


def _unpacked(packed: str) -> dict[str, Any]:
    """Storage format 2 kept the hands, moves and shuffle as one string."""
    hands, moves, (secret, *seeds) = (part.split() for part in packed.split("|"))
    return {
        "hands": [_cards(hand) for hand in hands],
        "moves": [{"seat": int(move[0]), "cards": _cards(move[2:]), "by": MOVERS[move[1]]} for move in moves],
        "shuffle": {
            "commitment": hashlib.sha256(bytes.fromhex(secret)).hexdigest(),
            "secret": secret,
            "seeds": ["00" * 32 if seed == "-" else seed for seed in seeds],
        },
    }


def _cards(joined: str) -> list[str]:
    return [joined[start : start + 2] for start in range(0, len(joined), 2)]
