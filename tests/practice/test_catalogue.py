"""The shipped puzzles. `prove_puzzles` proves them all."""

import random
from collections import Counter
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from practice.puzzles import catalogue, ideas
from scripts.make_puzzles import find
from tables.engine.rules import RULE_SETS, STANDARD
from tables.engine.solver import Ending
from tests.support.cards import cards


def size_of(puzzle):
    return (puzzle.ending.hand | puzzle.ending.rival).bit_count()


@pytest.mark.parametrize("name", RULE_SETS)
def test_each_rule_set_has_500_of_many_sizes_and_ideas_and_a_sample_is_proven(name):
    puzzles = list(catalogue.of_rules(name).values())
    assert len(puzzles) >= 500
    assert set(map(size_of, puzzles)) >= set(range(6, 17))
    main_ideas = Counter(puzzle.ideas[0] for puzzle in puzzles)
    assert (len(main_ideas) >= 7, max(main_ideas.values()) < len(puzzles) / 2) == (True, True)
    assert all(puzzle.id == catalogue.id_of(puzzle.rules, puzzle.ending) for puzzle in puzzles)
    for puzzle in random.Random(name).sample(puzzles, 30):
        assert catalogue.proven(puzzle.rules, puzzle.ending) == puzzle


def test_an_id_depends_on_the_cards_alone():
    assert catalogue.id_of(STANDARD, Ending(cards("3C 3S 6D 8S QC 2S"), cards("5C 6C 6S TC 2C"))) == "22imfu6k"


@pytest.mark.parametrize(
    ("hand", "rival"),
    [("3S 4S", "5S 6S"), ("3S 3C 2S", "4S"), ("3S 2S", "4S 5S")],
    ids=["lost", "won in two ways", "won by the baseline's move"],
)
def test_these_are_no_puzzles(hand, rival):
    assert catalogue.proven(STANDARD, Ending(cards(hand), cards(rival))) is None


@pytest.mark.parametrize(
    ("hand", "rival", "top", "idea"),
    [("4S 2S", "9H", "", "spend_two"), ("9S KS", "QH", "5H", "beat_high"), ("3S 9S 9C", "TH JD KC", "", "no_answer")],
)
def test_a_plain_puzzle_gets_its_plain_idea(hand, rival, top, idea):
    puzzle = catalogue.proven(STANDARD, Ending(cards(hand), cards(rival), cards(top)))
    assert puzzle.ideas[0] == idea
    assert set(puzzle.ideas) <= ideas.IDEAS.keys()


def test_the_script_finds_the_same_puzzle_from_the_same_seed():
    assert find(STANDARD, 6, random.Random("1 standard 6")).id in catalogue.of_rules("standard")


def test_the_command_names_a_puzzle_that_is_not_as_stored(monkeypatch):
    good, other = list(catalogue.of_rules("standard").values())[:2]
    spoilt = other._replace(ending=other.ending.after(0))
    sets = {"standard": {good.id: good, spoilt.id: spoilt}}
    monkeypatch.setattr(catalogue, "of_rules", lambda name: sets.get(name, {}))
    with pytest.raises(CommandError, match=f"Not as stored: {spoilt.id}$"):
        call_command("prove_puzzles", stdout=(said := StringIO()))
    assert "standard: 1 of 2 proven" in said.getvalue()
