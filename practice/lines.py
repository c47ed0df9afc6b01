"""A line: all of a player's own moves so far, sent with each request, so that the server need keep nothing."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StrictStr

from plumbing.refusal import Refusal
from tables.engine.cards import HAND_SIZE, Cards, parse
from tables.engine.deal import Deal, IllegalMove, Move, make
from tables.engine.rules import RuleSet
from tables.steps import illegal_moves

LONGEST = 60  # a hand is played out long before


def _are_cards(names: list[str]) -> list[str]:
    parse(names)
    return names


Play = Annotated[
    list[Annotated[StrictStr, Field(max_length=8)]], Field(max_length=HAND_SIZE), AfterValidator(_are_cards)
]


class LineIn(BaseModel):
    moves: list[Play] = Field(
        default=[], max_length=LONGEST, description="Each a list of cards, and an empty one for a pass."
    )

    @property
    def cards(self) -> list[Cards]:
        return [parse(move) for move in self.moves]


def checked(rules: RuleSet, deal: Deal, cards: Cards) -> Move:
    """The move of the seat on turn. An illegal one is a bad request, which says why as a table would."""
    assert deal.turn is not None
    try:
        make(rules, deal, move := Move(deal.turn, cards))
    except IllegalMove as illegal:
        refusal = illegal_moves.refusal(rules, deal, cards, illegal.code)
        raise Refusal("bad_request", **({"why": refusal.code} | refusal.details)) from None
    return move
