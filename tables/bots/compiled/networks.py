"""The trained weights, which ship inside the package. Every size and house rule of a game shares them."""

from functools import cache
from pathlib import Path

import numpy as np

from tables.bots.options import minds_suits
from tables.engine.combos import SINGLE
from tables.engine.games import GAMES
from tables.engine.rules import RuleSet

from .jit import Floats

_FOLDER = Path(__file__).with_name("weights")


def policy_file(game: str) -> Path:
    return _FOLDER / f"{game}.npy"


def imitation_file(game: str) -> Path:
    return _FOLDER / f"{game}-imitation.npy"


@cache
def load_networks(rules: RuleSet) -> tuple[Floats, Floats]:
    return _load(trained_game(rules))


def trained_game(rules: RuleSet) -> str:
    """The rules' own game. If that has no weights, the nearest that has, of those whose networks see the same."""
    alike = [
        game
        for game in GAMES.values()
        if imitation_file(game.name).exists() and minds_suits(game.rule_set, SINGLE) == minds_suits(rules, SINGLE)
    ]
    return max(alike, key=lambda game: (game.scoring == rules.scoring.name, game.rules == rules.name)).name


@cache
def _load(game: str) -> tuple[Floats, Floats]:
    return np.load(policy_file(game)), np.load(imitation_file(game))
