"""The shapes of the gathering routes' requests and answers."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, StrictBool, StrictInt, StrictStr

from gatherings.models import MOST_ROUNDS, Arrangement
from gatherings.seating import SPLIT, WAYS
from tables import timing
from tables.web.schemas import Level, TermsIn, TermsOut, named_in, whole

Name = Annotated[StrictStr, Field(max_length=1_000, description="1 to 60 characters, once tidied.")]


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


class ArrangementIn(TermsIn):
    name: Name | None = None
    starts_at: Annotated[AwareDatetime, BeforeValidator(_trimmed)] | None = None
    seating: Annotated[StrictStr, *named_in(WAYS)] = SPLIT
    bots: Level | None = None
    rounds: Annotated[StrictInt, *whole(1, MOST_ROUNDS)] | None = None
    programs: StrictBool = Field(default=False, description="Whether programs may join.")

    def arrangement(self) -> Arrangement:
        terms = self.terms(timing.pace().turn, private=True)
        return Arrangement(self.rules, terms, self.seating, self.bots, self.rounds, self.programs)


class GatheringIn(ArrangementIn):
    name: Name
    public: StrictBool = False


class MemberIn(BaseModel):
    member: Annotated[StrictInt, *whole(1, 2**53)]


class RestIn(BaseModel):
    resting: StrictBool = True


class LockIn(BaseModel):
    locked: StrictBool = True


class MemberOut(BaseModel):
    id: int
    name: str
    avatar: str
    program: bool
    score: int
    wins: int
    sessions: int
    place: int | None
    present: bool
    elsewhere: bool = Field(description="At a table that is not the gathering's.")
    resting: bool
    left: bool
    table: str | None


class RoundPlayerOut(BaseModel):
    member: int
    name: str
    points: int | None
    program: bool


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
    programs: bool
    words: WordsOut
    public: bool
    locked: bool
    starts_at: datetime | None
    next_round_in_ms: int | None
    members: list[MemberOut] = Field(description="In order of standing. Of those who have left, the best 16.")
    more_members: int = Field(description="How many more have left.")
    tables: list[RoundTableOut] = Field(description="Of the latest three rounds.")
    you: int | None = Field(description="The caller's member id.")
    may_join: bool
    removed: bool = Field(description="Whether the host has removed the caller.")
