"""The shapes of the practice routes' answers."""

import datetime
from typing import Literal

from pydantic import BaseModel, Field

from tables.engine.rules import STANDARD
from tables.web.schemas import FollowOut, Rules, StateOut, TermsOut

Cards = list[str]
Result = Literal["solved", "failed", "helped"]


class RulesIn(BaseModel):
    rules: Rules = STANDARD.name


class PuzzleOut(BaseModel):
    id: str
    rules: str
    hand: Cards
    rival: Cards
    top: Cards | None
    legal: list[Cards]
    barred: list[Cards]
    follow: FollowOut | None
    rating: int | None = Field(description="Null for an ending from a deal, which is not rated.")
    result: Result | None = Field(description="Of the caller's attempt, if they have made one.")


class AttemptOut(BaseModel):
    result: Result
    rating: int
    change: int


class IdeaOut(BaseModel):
    id: str
    name: str


class CountedOut(BaseModel):
    attempt: AttemptOut | None = Field(None, description="The caller's first result here, and their rating after it.")
    ideas: list[IdeaOut] = []
    why: str | None = Field(None, description="The main idea, in a sentence.")


class ProgressOut(CountedOut):
    status: Literal["playing", "solved", "failed"]
    reply: Cards | None = None
    legal: list[Cards] = []
    barred: list[Cards] = []
    follow: FollowOut | None = None
    refutation: list[Cards] = Field([], description="The rest of the ending, from the rival's answer.")


class SolutionOut(CountedOut):
    line: list[Cards] = Field(description="The rest of the ending, from the caller's move.")


class PlayedOnOut(BaseModel):
    states: list[StateOut] = Field(description="From the caller's last move to their next choice, or the deal's end.")


class ChallengeResultOut(BaseModel):
    name: str
    avatar: str
    points: int
    place: int
    table: str | None


class EntryOut(BaseModel):
    table: str
    points: int | None = Field(description="Null until it is finished.")
    counts: bool = Field(description="False for a past day's, or a program's, which are on no board.")


class ChallengeOut(BaseModel):
    id: str
    rules: str
    terms: TermsOut
    date: datetime.date | None
    par: int | None = Field(description="Null too for the few seconds in which it is worked out.")
    players: int
    results: list[ChallengeResultOut] = Field(description="The best 50, and the caller's own.")
    you: EntryOut | None
