"""What a client may send."""

import re
from typing import Annotated, TypeAlias

import msgspec

from plumbing.refusal import Refusal
from plumbing.text import LONGEST_TYPED
from tables import chat
from tables.engine.cards import Cards, MalformedCards
from tables.engine.cards import parse as parse_cards

MAX_BYTES = 4096  # the server closes a socket that sends more

_HEX_32_BYTES = re.compile("[0-9a-f]{64}")


class Play(msgspec.Struct, tag="play"):
    turn: int
    cards: Annotated[list[str], msgspec.Meta(min_length=1)]

    def held(self) -> Cards:
        try:
            return parse_cards(self.cards)
        except MalformedCards:
            raise Refusal("bad_message") from None


class Pass(msgspec.Struct, tag="pass"):
    turn: int


class Back(msgspec.Struct, tag="back"):
    pass


class Seed(msgspec.Struct, tag="seed"):
    seed: str
    commitment: str | None = None

    def __post_init__(self) -> None:
        self.seed = self.seed.strip().lower()
        self.commitment = self.commitment and self.commitment.strip().lower()
        if not _HEX_32_BYTES.fullmatch(self.seed):
            raise ValueError("a seed is 64 hex digits")


class Chat(msgspec.Struct, tag="chat"):
    text: str

    def __post_init__(self) -> None:
        self.text = chat.tidy(self.text) if len(self.text) <= LONGEST_TYPED else ""
        if not 0 < len(self.text) <= chat.LONGEST:
            raise Refusal("bad_message", why="bad_line")


class Pause(msgspec.Struct, tag="pause"):
    automatic: bool = False


class Resume(msgspec.Struct, tag="resume"):
    pass


class PauseIfSilent(msgspec.Struct, tag="pause_if_silent"):
    on: bool = True
    hidden: bool = False


class Pace(msgspec.Struct, tag="pace"):
    fast: bool


class HandToBot(msgspec.Struct, tag="hand_to_bot"):
    turn: int


class Ping(msgspec.Struct, tag="ping"):
    pass


Message: TypeAlias = Play | Pass | Back | Seed | Chat | Pause | Resume | PauseIfSilent | Pace | HandToBot | Ping

_decoder = msgspec.json.Decoder(Message)


def parse(text: str | None) -> Message:
    try:
        message: Message = _decoder.decode(text or "")
    except (ValueError, RecursionError):
        raise Refusal("bad_message") from None
    return message
