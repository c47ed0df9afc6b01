"""The shapes of the table routes' requests and answers."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StrictBool, StrictInt, StrictStr
from typing_extensions import TypedDict

from tables.bots import levels
from tables.engine.rules import RULE_SETS, STANDARD
from tables.engine.session import STAKES
from tables.state import Ending, Status

Item = TypeVar("Item")


def one_of(*choices: int | str) -> AfterValidator:
    def check(value: int | str) -> int | str:
        if value not in choices:
            raise ValueError(f"must be one of {', '.join(map(str, choices))}")
        return value

    return AfterValidator(check)


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _blank_as_none(value: Any) -> Any:
    return _lower(value) or None


def _whole(value: Any) -> Any:
    # JSON has one number type: 100.0 and 1e2 are 100.
    return int(value) if isinstance(value, float) and value.is_integer() else value


Stake = Annotated[StrictInt, BeforeValidator(_whole), one_of(*STAKES), Field(examples=list(STAKES))]
Rules = Annotated[StrictStr, BeforeValidator(_lower), one_of(*RULE_SETS), Field(examples=list(RULE_SETS))]
Level = Annotated[StrictStr, BeforeValidator(_lower), one_of(*levels.LEVELS), Field(examples=list(levels.LEVELS))]


class QuickPlayIn(BaseModel):
    stake: Stake = 0
    rules: Rules = STANDARD.name


class TableIn(QuickPlayIn):
    private: StrictBool = False


class BotsIn(BaseModel):
    level: Level = levels.DEFAULT


class ReportIn(BaseModel):
    line: StrictInt = Field(ge=1, lt=2**63, description="The `id` of a chat message.")


class Paging(BaseModel):
    limit: int = Field(50, ge=1, le=1_000)
    offset: int = Field(0, ge=0, le=10**9)

    @property
    def window(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class TableFilter(Paging):
    stake: Annotated[Annotated[int, one_of(*STAKES)] | None, BeforeValidator(_blank_as_none)] = None
    status: Annotated[Status | None, BeforeValidator(_blank_as_none)] = None
    rules: Annotated[Rules | None, BeforeValidator(_blank_as_none)] = None


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    count: int


class SeatOut(BaseModel):
    name: str
    bot: str | None
    away: bool
    left: bool
    rating: int | None
    provisional: bool
    cards: int
    passed: bool
    wins: int
    net: int


class TableSummary(BaseModel):
    id: str
    status: Status
    stake: int
    buy_in: int
    rules: str
    seats: list[SeatOut | None]


class TurnOut(BaseModel):
    id: int
    seat: int
    ms_left: int


class PlayOut(BaseModel):
    seat: int
    cards: list[str]


class MoveOut(PlayOut):
    by: Literal["player", "bot", "timeout"]


PaymentOut = TypedDict("PaymentOut", {"from": int, "to": int, "points": int, "kind": str})


class ResultOut(BaseModel):
    winner: int
    hands: list[list[str]]
    instant_win: str | None
    payments: list[PaymentOut]


class YouOut(BaseModel):
    seat: int
    hand: list[str]
    legal: list[list[str]]
    seed: str | None


class HeldOut(BaseModel):
    names: list[str]
    ms_left: int


class StateOut(TableSummary):
    type: Literal["state"]
    version: int
    private: bool
    rated: bool
    deal: int
    turn: TurnOut | None
    opening: bool
    top: PlayOut | None
    last: MoveOut | None
    trick: list[MoveOut]
    result: ResultOut | None
    winner: int | None
    ending: Ending | None
    bots_in_ms: int | None
    next_commitment: str
    rematch: str | None
    rating_changes: list[int | None] | None
    held: HeldOut | None
    you: YouOut | None


class HintOut(BaseModel):
    turn: int
    cards: list[str]


class BetterPlay(BaseModel):
    move: int
    cards: list[str]
    chance: float


class ReviewOut(BaseModel):
    status: Literal["none", "working", "done", "failed"]
    chances: list[float]
    better: list[BetterPlay]


class ShuffleOut(BaseModel):
    commitment: str
    secret: str
    seeds: list[str]


class DealOut(BaseModel):
    number: int
    hands: list[list[str]]
    moves: list[MoveOut]
    winner: int
    instant_win: str | None
    payments: list[PaymentOut]
    shuffle: ShuffleOut


class RecordOut(BaseModel):
    deals: list[DealOut]
