"""The trained weights, which ship inside the package."""

from functools import cache
from pathlib import Path

import numpy as np

from tables.engine.games import game_of
from tables.engine.rules import RuleSet

from .jit import Floats

_FOLDER = Path(__file__).with_name("weights")


def policy_file(rules: RuleSet) -> Path:
    return _FOLDER / f"{_game(rules)}.npy"


def imitation_file(rules: RuleSet) -> Path:
    return _FOLDER / f"{_game(rules)}-imitation.npy"


def _game(rules: RuleSet) -> str:
    """Every size and house rule of a game shares its networks."""
    return game_of(rules.name, rules.scoring.name).name


@cache
def load_networks(rules: RuleSet) -> tuple[Floats, Floats]:
    return np.load(policy_file(rules)), np.load(imitation_file(rules))
