"""The shapes of the gathering routes' requests and answers."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, StrictBool, StrictStr

from gatherings.models import MOST_ROUNDS, Arrangement
from gatherings.seating import SPLIT, WAYS
from tables.clock import timing
from tables.web.schemas import Level, TermsIn, TermsOut, Whole, named_in

Name = Annotated[StrictStr, Field(max_length=1_000, description="1 to 60 characters, once tidied.")]


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


class ArrangementIn(TermsIn):
    name: Name | None = None
    seating: Annotated[StrictStr, *named_in(WAYS)] = SPLIT
    bots: Level | None = None
    rounds: Annotated[Whole, Field(ge=1, le=MOST_ROUNDS)] | None = None

    def arrangement(self) -> Arrangement:
        terms = self.terms(timing.pace().turn, private=True)
        return Arrangement(self.rules, terms, self.seating, self.bots, self.rounds)


class GatheringIn(ArrangementIn):
    name: Name
    starts_at: Annotated[AwareDatetime, BeforeValidator(_trimmed)] | None = None
    public: StrictBool = False


class MemberIn(BaseModel):
    member: Annotated[Whole, Field(ge=1, lt=2**63)]


class RestIn(BaseModel):
    resting: StrictBool = True


class LockIn(BaseModel):
    locked: StrictBool = True


class MemberOut(BaseModel):
    id: int
    name: str
    avatar: str
    score: int
    wins: int
    sessions: int
    place: int | None
    present: bool
    resting: bool
    left: bool
    table: str | None


class RoundPlayerOut(BaseModel):
    member: int
    name: str
    points: int | None


class RoundTableOut(BaseModel):
    id: str
    round: int
    number: int
    over: bool
    players: list[RoundPlayerOut]


class WordsOut(BaseModel):
    game: str
    terms: list[str]


class GatheringOut(BaseModel):
    type: Literal["state"]
    id: str
    version: int
    name: str
    status: Literal["open", "playing", "ended"]
    round: int
    host: int | None = Field(description="A member's id.")
    rules: str
    terms: TermsOut
    seating: str
    bots: str | None
    rounds: int | None
    words: WordsOut
    public: bool
    locked: bool
    starts_at: datetime | None
    next_round_in_ms: int | None
    members: list[MemberOut] = Field(description="In order of standing.")
    tables: list[RoundTableOut] = Field(description="Of the latest three rounds.")
    you: int | None = Field(description="The caller's member id.")
    removed: bool = Field(description="Whether the host has removed the caller.")
