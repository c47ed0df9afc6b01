"""The context of a form on which a game and its terms are chosen."""

from typing import Any

from tables import timing
from tables.engine import session
from tables.engine.games import GAMES, Game
from tables.engine.terms import SIZES

from . import labels

TURN_SECONDS = (5, 10, 15, 20, 30, 45, 60, 120, 300)


def for_a_form() -> dict[str, Any]:
    turn_ms = timing.pace().turn
    return {
        "games": in_words(turn_ms),
        "games_for_scripts": for_scripts(),
        "sizes": SIZES,
        "sites_clock": turn_ms / 1000,
        "clocks": sorted({turn_ms / 1000, *TURN_SECONDS}),
        "house_rules": labels.HOUSE_RULES,
    }


def in_words(turn_ms: int) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "label": labels.GAME_NAMES[name],
            "rules": game.rules,
            "region": labels.RULE_NAMES[game.rules],
            "scoring": game.scoring,
            "scoring_label": labels.SCORING_NAMES[game.scoring],
            "gist": labels.GAME_GISTS[name],
            "terms": labels.terms_in_words(game.rules, session.new_terms(game.scoring), turn_ms=turn_ms),
        }
        for name, game in GAMES.items()
    ]


def for_scripts() -> dict[str, dict[str, Any]]:
    return {name: _choices(game) for name, game in GAMES.items()}


def _choices(game: Game) -> dict[str, Any]:
    return {
        "rules": game.rules,
        "scoring": game.scoring,
        "byPoints": game.rule_set.scoring.by_points,
        "house": labels.house_rules_of(game.rule_set),
        "length": session.new_terms(game.scoring).length,
        "lengths": list(session.lengths(game.scoring)),
        "buyIns": {size: session.new_terms(game.scoring, size).buy_in for size in SIZES},
    }
