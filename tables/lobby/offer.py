"""What the lobby says of each game, and of the terms that a new table may have."""

from bisect import bisect_right
from typing import Any

from tables.clock import timing
from tables.engine import session
from tables.engine.games import GAMES, Game
from tables.engine.terms import SIZES
from tables.web import words

TURN_SECONDS = (5, 10, 15, 20, 30, 45, 60, 120, 300)
_IN_STAKES = {session.new_terms(game.scoring, size).buy_in for game in GAMES.values() for size in SIZES}
_BUY_INS = sorted({stake * each for stake in session.STAKES for each in _IN_STAKES})


def rounded_down(balance: int | None) -> int | None:
    """To the dearest buy-in that it covers, so that players who can afford the same tables share one list."""
    return None if balance is None else _BUY_INS[bisect_right(_BUY_INS, balance) - 1]


def for_a_form() -> dict[str, Any]:
    """The context of a page on which terms are chosen."""
    turn_ms = timing.pace().turn
    return {
        "games": in_words(turn_ms),
        "games_for_scripts": for_scripts(),
        "sizes": SIZES,
        "sites_clock": turn_ms / 1000,
        "clocks": sorted({turn_ms / 1000, *TURN_SECONDS}),
        "house_rules": {name: label for name, (label, _) in words.HOUSE_RULES.items()},
    }


def in_words(turn_ms: int) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "label": words.GAME_NAMES[name],
            "gist": words.GAME_GISTS[name],
            "terms": words.terms_in_words(game.rules, session.new_terms(game.scoring), turn_ms=turn_ms),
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
        "house": words.house_rules_of(game.rule_set),
        "length": session.new_terms(game.scoring).length,
        "lengths": list(session.lengths(game.scoring)),
        "buyIns": {size: session.new_terms(game.scoring, size).buy_in for size in SIZES},
    }
