"""The shapes of the gathering routes' requests and answers."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, StrictBool, StrictInt, StrictStr

from gatherings.models import MOST_MEMBERS, MOST_ROUNDS, Arrangement
from gatherings.seating import SPLIT, WAYS
from tables import timing
from tables.engine.cards import SEATS
from tables.web.schemas import Level, TermsIn, TermsOut, named_in, whole

Id = Annotated[StrictInt, *whole(1, 2**53)]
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
    member: Id


class MemberOrNobodyIn(BaseModel):
    member: Id | None


class AnswerIn(BaseModel):
    claim: Id
    agree: StrictBool


class RoundIn(BaseModel):
    tables: list[Annotated[list[Id], Field(max_length=SEATS)]] | None = Field(
        default=None, max_length=MOST_MEMBERS, description="Members' ids, to seat them by hand. The rest sit out."
    )


class PauseIn(BaseModel):
    paused: StrictBool = True


class RestIn(BaseModel):
    resting: StrictBool = True


class LockIn(BaseModel):
    locked: StrictBool = True


class MemberOut(BaseModel):
    id: int
    name: str
    avatar: str
    program: bool
    guest: bool = Field(description="So that their row can be claimed.")
    score: int = Field(description="This evening's, as are `wins`, `sessions` and `place`.")
    total: int = Field(description="Of all evenings.")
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


class ClaimOut(BaseModel):
    id: int
    name: str = Field(description="Of whoever claims.")
    member: int
    of: str = Field(description="That member's name.")


class WordsOut(BaseModel):
    game: str
    terms: list[str]


class GatheringOut(BaseModel):
    type: Literal["state"]
    id: str
    version: int
    name: str
    status: Literal["open", "playing", "ended"]
    evening: int
    round: int
    paused: bool
    host: int | None = Field(description="A member's id.")
    second_host: int | None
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
    claims: list[ClaimOut]
    claim: int | None = Field(description="The id of the caller's own.")
    you: int | None = Field(description="The caller's member id.")
    may_join: bool
    may_begin: bool = Field(description="The next evening.")
    may_end: bool
    may_appoint: bool = Field(description="Hand over, or name a second host.")
    removed: bool = Field(description="Whether the host has removed the caller.")
