"""The games that a lobby offers by name: a rule set, with one of its ways to score."""

from typing import NamedTuple

from .rules import NORTHERN, RULE_SETS, SOUTHERN, STANDARD, RuleSet
from .scoring_systems import CARDS, PLACES, WINNER, ScoringName
from .terms import Terms


class Game(NamedTuple):
    name: str
    rules: str
    scoring: ScoringName

    @property
    def rule_set(self) -> RuleSet:
        return RULE_SETS[self.rules].under(Terms(self.scoring))


GAMES = {
    game.name: game
    for game in (
        Game("standard", STANDARD.name, WINNER.name),
        Game("southern", SOUTHERN.name, WINNER.name),
        Game("places", SOUTHERN.name, PLACES.name),
        Game("cards", SOUTHERN.name, CARDS.name),
        Game("northern", NORTHERN.name, WINNER.name),
        Game("northern_places", NORTHERN.name, PLACES.name),
        Game("northern_cards", NORTHERN.name, CARDS.name),
    )
}


def game_of(rules: str, scoring: str) -> Game:
    return next(game for game in GAMES.values() if (game.rules, game.scoring) == (rules, scoring))
