"""The shipped puzzles: a CSV file for each rule set, which `scripts/make_puzzles.py` writes."""

import base64
import csv
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tables.engine.cards import Cards, names_of, parse
from tables.engine.rules import RULE_SETS, RuleSet
from tables.engine.solver import Ending, Solver, is_quick

from . import ideas, proof

FOLDER = Path(__file__).parent / "sets"
COLUMNS = ("id", "hand", "rival", "top", "depth", "ideas")
EASIEST, POINTS_A_BIT = 800, 140


class Puzzle(NamedTuple):
    id: str
    rules: RuleSet
    ending: Ending
    depth: float
    ideas: tuple[str, ...]
    rated: bool = True

    @property
    def first_rating(self) -> int:
        return EASIEST + round(POINTS_A_BIT * self.depth)


def id_of(rules: RuleSet, ending: Ending) -> str:
    """From the cards alone, so that a puzzle keeps its id whatever becomes of the others."""
    digest = hashlib.sha256(" ".join([rules.name, *map(str, ending)]).encode()).digest()
    return base64.b32encode(digest[:5]).decode().lower()


def proven(rules: RuleSet, ending: Ending) -> Puzzle | None:
    """All that is stored of a puzzle, worked out from its cards. None if they make no puzzle."""
    solver = Solver(rules, ending)
    if not proof.is_a_puzzle(rules, solver, ending) or not is_quick(rules, ending):
        return None
    needed = tuple(ideas.ideas_in(rules, solver, ending))
    return Puzzle(id_of(rules, ending), rules, ending, proof.depth(solver, ending), needed) if needed else None


@cache
def of_rules(name: str) -> dict[str, Puzzle]:
    """By id. A rule set may have none."""
    if not (path := FOLDER / f"{name}.csv").exists():
        return {}
    with path.open(encoding="ascii", newline="") as file:
        return {row["id"]: _read(RULE_SETS[name], row) for row in csv.DictReader(file)}


def shipped(puzzle_id: str) -> Puzzle | None:
    return next((of_rules(name)[puzzle_id] for name in RULE_SETS if puzzle_id in of_rules(name)), None)


def write(name: str, puzzles: Iterable[Puzzle]) -> None:
    def spelt(cards: Cards) -> str:
        return " ".join(names_of(cards))

    with (FOLDER / f"{name}.csv").open("w", encoding="ascii", newline="") as file:
        rows = ((each.id, *map(spelt, each.ending), each.depth, " ".join(each.ideas)) for each in puzzles)
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])


def _read(rules: RuleSet, row: dict[str, str]) -> Puzzle:
    ending = Ending(*(parse(row[part].split()) for part in Ending._fields))
    return Puzzle(row["id"], rules, ending, float(row["depth"]), tuple(row["ideas"].split()))
