"""The shapes of the table routes' requests and answers."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
)
from typing_extensions import TypedDict

from tables.bots import levels
from tables.engine.cards import SEATS
from tables.engine.rules import RULE_SETS, STANDARD
from tables.engine.scoring_systems import SCORINGS, WINNER
from tables.engine.session import MOST_DEALS, STAKES, TURN_SECONDS, new_terms
from tables.engine.terms import SIZES, House, Terms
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


def _any_as_none(value: Any) -> Any:
    return None if _lower(value) == "any" else _blank_as_none(value)


def _whole(value: Any) -> Any:
    # JSON has one number type: 100.0 and 1e2 are 100.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _listed(choices: Collection[int] | Collection[str]) -> Any:
    return Field(json_schema_extra={"enum": list(choices)})


def whole(least: int, most: int) -> tuple[Any, ...]:
    """The bounds come first, or the OpenAPI page would not know them for what they are."""
    return Field(ge=least, le=most), BeforeValidator(_whole)


def named_in(choices: Collection[str]) -> tuple[Any, ...]:
    """What makes a string one of some names, however it is spelt."""
    return BeforeValidator(_lower), one_of(*choices), _listed(choices)


Whole = Annotated[StrictInt, BeforeValidator(_whole)]
Stake = Annotated[Whole, one_of(*STAKES), _listed(STAKES)]
Rules = Annotated[StrictStr, *named_in(RULE_SETS)]
ScoringName = Annotated[StrictStr, *named_in(SCORINGS)]
Size = Annotated[Whole, one_of(*SIZES), _listed(SIZES)]
Length = Annotated[StrictInt, *whole(1, MOST_DEALS)]
Level = Annotated[StrictStr, *named_in(levels.LEVELS)]


class HouseIn(BaseModel):
    """A flag that is left out has its rule set's default."""

    # A misspelt flag would leave its rule as it was, unnoticed.
    model_config = ConfigDict(extra="forbid")

    instant_wins: StrictBool | None = None
    winner_leads: StrictBool | None = None
    pass_locks_out: StrictBool | None = None
    penalties: StrictBool | None = None
    finish_on_two: StrictBool | None = None
    suited_straights: StrictBool | None = None


class GameIn(BaseModel):
    rules: Rules = STANDARD.name
    scoring: ScoringName = WINNER.name


class TermsIn(GameIn):
    size: Size = SEATS
    length: Length | None = Field(default=None, description="Wins in `winner`, 1 to 5; otherwise deals, 1 to 12.")
    turn_seconds: StrictFloat | None = Field(default=None, gt=0, description="A whole number from 5 to 300.")
    house: HouseIn | None = None
    timed: StrictBool = Field(default=True, description="False, at a free private table, for no turn clock.")

    def terms(self, sites_turn_ms: int, *, private: bool) -> Terms:
        """A table that may not choose its clock may still ask for the site's."""
        may_choose = private and self.turn_seconds in TURN_SECONDS
        own_clock = None if self.turn_seconds == sites_turn_ms / 1000 and not may_choose else self.turn_seconds
        house = House(**self.house.model_dump()) if self.house else House()
        return new_terms(
            self.scoring, self.size, length=self.length, turn_seconds=own_clock, house=house, timed=self.timed
        )


class QuickPlayIn(GameIn):
    stake: Stake = 0
    now: StrictBool = Field(default=False, description="At stake 0: a seat at a started table, beside bots.")
    level: Level = Field(default=levels.DEFAULT, description="Of the bots that `now` seats you with.")


class TableIn(TermsIn):
    stake: Stake = 0
    private: StrictBool = False
    hosted: StrictBool = Field(default=False, description="At a private table: only the host may call bots.")


class RemoveIn(BaseModel):
    seat: Annotated[StrictInt, *whole(0, SEATS - 1)]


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
    scoring: Annotated[Annotated[str, one_of(*SCORINGS)] | None, BeforeValidator(_any_as_none)] = None
    size: Annotated[Annotated[int, one_of(*SIZES)] | None, BeforeValidator(_any_as_none)] = None

    @property
    def columns(self) -> dict[str, Any]:
        return self.model_dump(exclude=set(Paging.model_fields))


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    count: int


class SeatOut(BaseModel):
    name: str
    avatar: str
    bot: str | None
    program: bool
    away: bool
    left: bool
    rating: int | None
    provisional: bool
    cards: int
    passed: bool
    wins: int
    points: int
    net: int
    place: int | None
    frozen: bool


class HouseOut(BaseModel):
    instant_wins: bool
    winner_leads: bool
    pass_locks_out: bool
    penalties: bool
    finish_on_two: bool
    suited_straights: bool


class TermsOut(BaseModel):
    scoring: str
    size: int
    length: int
    turn_seconds: int | float
    timed: bool
    house: HouseOut


class TableSummary(BaseModel):
    id: str
    status: Status
    stake: int
    buy_in: int
    rules: str
    terms: TermsOut
    seats: list[SeatOut | None]


class TurnOut(BaseModel):
    id: int
    seat: int
    ms_left: int | None = Field(description="Null on a person's turn at a table with no clock.")
    bot_in_ms: int | None = Field(
        None, exclude_if=lambda ms: ms is None, description="Only then: until `hand_to_bot` is allowed."
    )


class PlayOut(BaseModel):
    seat: int
    cards: list[str]


class FollowOut(BaseModel):
    suits: str | None = Field(description="Those that an answer must have, such as `H` or `SC`.")
    twos: bool = Field(description="2s need not follow.")
    one_suit: bool = Field(description="An answer must be all of one suit, whichever that is.")


class TopOut(PlayOut):
    follow: FollowOut | None


class MoveOut(PlayOut):
    by: Literal["player", "bot", "timeout"]


PaymentOut = TypedDict("PaymentOut", {"from": int, "to": int, "points": int, "kind": str})


class ResultOut(BaseModel):
    winner: int
    places: list[int]
    hands: list[list[str]]
    instant_win: str | None
    payments: list[PaymentOut]


class YouOut(BaseModel):
    seat: int
    hand: list[str]
    legal: list[list[str]]
    barred: list[list[str]] = Field(description="Plays that would be legal, but that they leave nothing but 2s.")
    seed: str | None
    may_review: bool = Field(description="The deal is over, and you made a move of your own in it.")


class HeldOut(BaseModel):
    names: list[str]
    ms_left: int


class PauseOut(BaseModel):
    automatic: bool
    open: bool = Field(description="The host has been gone a minute, so any seat may resume.")
    held: bool = Field(description="Its gathering has paused the round, and no seat may resume.")
    ms_left: int


class StateOut(TableSummary):
    type: Literal["state"]
    version: int
    private: bool
    rated: bool
    drop_in: bool
    preset: bool = Field(description="A challenge's table, which ignores seeds.")
    host: int | None
    hosted: bool
    pausable: bool
    paused: bool
    pause: PauseOut | None
    fast: bool
    deal: int
    turn: TurnOut | None
    opening: bool
    top: TopOut | None
    last: MoveOut | None
    trick: list[MoveOut]
    chop: PaymentOut | None
    result: ResultOut | None
    winner: int | None
    ending: Ending | None
    bots_in_ms: int | None
    next_commitment: str
    rematch: str | None
    rating_changes: list[int | None] | None
    held: HeldOut | None
    you: YouOut | None


class AdviceOut(BaseModel):
    cards: list[str]
    reason: str
    why: str


class HintOut(AdviceOut):
    turn: int
    others: list[AdviceOut] = Field(description="Other sensible moves, best first.")


class TricksOut(BaseModel):
    deal: int
    tricks: list[list[MoveOut]]


class BetterPlay(BaseModel):
    move: int
    cards: list[str]
    chance: float
    points: float | None = None
    reason: str | None = None
    why: str | None = Field(None, description="A fact of the position, or null where none was found.")
    forced: bool = Field(False, description="The move threw away a forced win, which `cards` would have kept.")
    puzzle: bool = Field(False, description="That position is the puzzle `TABLE-DEAL-MOVE`.")


class ReviewOut(BaseModel):
    status: Literal["none", "working", "done", "failed"]
    chances: list[float]
    points: list[float] = Field([], description="Only where the game goes by points.")
    better: list[BetterPlay]


class ShuffleOut(BaseModel):
    commitment: str
    secret: str
    seeds: list[str]
    preset: bool = Field(False, description="Only at a challenge's table: seeds were ignored.")


class RecordedMoveOut(MoveOut):
    stand_in: str | None = Field(None, description="Only where another level moved for a late expert: that level.")


class DealOut(BaseModel):
    number: int
    hands: list[list[str]]
    moves: list[RecordedMoveOut]
    winner: int
    places: list[int]
    instant_win: str | None
    payments: list[PaymentOut]
    shuffle: ShuffleOut
    ended_at: datetime | None


class AboutOut(BaseModel):
    rules: str
    stake: int
    terms: TermsOut
    names: list[str | None]
    programs: list[int] = Field(description="The seats that programs played.")


class RecordOut(AboutOut):
    deals: list[DealOut]


class ExportedDeal(AboutOut, DealOut):
    table: str
