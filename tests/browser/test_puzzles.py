"""Puzzles on a phone. PUZZLES sets how many are solved in a row."""

import os
import re

import pytest
from playwright.sync_api import expect

from practice.puzzles import catalogue
from tables.engine.cards import names_of, parse
from tables.engine.solver import Ending, Solver
from tests.practice.test_puzzles import PUZZLE, SOLUTION, WRONG
from tests.support.browsing import PHONE, cards_in
from tests.support.touch import Finger

from .test_accessibility import faults_on

PICKED = "[aria-pressed=true]"
# The waits between moves are for the eye.
NO_WAITS = (
    "const wait = setTimeout; setTimeout = (act, ms, ...rest) => wait(act, [550, 900].includes(ms) ? 30 : ms, ...rest)"
)


@pytest.fixture
def page(new_page, request):
    locale = getattr(request, "param", "en-GB")
    page = new_page(locale=locale, reduced_motion="reduce", expected_errors=["ERR_"], **PHONE)
    page.add_init_script(f"{{ {NO_WAITS} }}")
    return page


def make(page, move):
    finger = Finger(page)
    while wrong := set(move) ^ set(cards_in(page, PICKED)):
        finger.tap(min(wrong))
    finger.flick(move[0]) if move else page.click("#pass")


def solve(page):
    """From what the page shows."""
    puzzle = catalogue.shipped(page.url.split("/")[-2])
    solver = Solver(puzzle.rules, puzzle.ending)
    while page.wait_for_selector("[data-phase=playing], [data-phase=solved]").get_attribute("data-phase") == "playing":
        seen = [
            page.locator(f"{part} .card").evaluate_all("all => all.map((card) => card.dataset.card)")
            for part in ("#hand", "#rival", "#pile .top")
        ]
        with page.expect_response("**/moves/"):
            make(page, names_of(solver.best(Ending(*map(parse, seen)))))
    return puzzle


@pytest.mark.parametrize(("page", "rules"), [("en-GB", "standard"), ("vi-VN", "northern")], indirect=["page"])
def test_a_stranger_solves_one_after_another_and_their_rating_rises(site, page, rules):
    count = int(os.environ.get("PUZZLES", "3"))
    page.goto(f"{site.url}/?chosen={rules}")
    page.tap("#puzzles")
    solved, ratings = [], [1200]
    while len(solved) < count:
        page.wait_for_url(re.compile(r"/puzzles/\w+/$"))
        solved.append(solve(page))
        ratings.append(int(re.search(r"\d+", page.inner_text("[data-place=bottom] .rating"))[0]))
        expect(page.locator("#ideas li")).to_have_count(len(solved[-1].ideas))
        expect(page.locator("#recent .solved")).to_have_count(min(10, len(solved)))
        assert len(solved) > 1 or faults_on(page) == []
        with page.expect_navigation():
            page.click("#next")
    assert ({puzzle.rules.name for puzzle in solved}, len({puzzle.id for puzzle in solved})) == ({rules}, count)
    assert ratings == sorted(set(ratings))


def test_a_wrong_move_is_refuted_and_tried_again_and_a_lost_connection_loses_nothing(site, page):
    page.goto(f"{site.url}/puzzles/{PUZZLE.id}/")
    held = cards_in(page)
    page.context.set_offline(True)
    make(page, SOLUTION[0])
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    assert cards_in(page) == held
    page.context.set_offline(False)

    make(page, WRONG)
    expect(page.locator("#advice")).to_have_text("Your rival goes out first. Try again.")
    expect(page.locator("#rival .card")).to_have_count(0)
    rating = page.inner_text("[data-place=bottom] .rating")
    page.keyboard.press("Enter")
    assert cards_in(page) == held
    solve(page)
    expect(page.locator("#flash")).to_have_text("Solved!This try is not rated.")
    assert page.inner_text("[data-place=bottom] .rating") == rating != "★1200?"


def test_a_hint_gives_the_idea_then_the_cards_and_the_answer_is_played_out(site, page):
    page.goto(f"{site.url}/puzzles/{PUZZLE.id}/")
    page.click("#hint")
    expect(page.locator("#recent .helped")).to_have_count(1)
    idea = page.inner_text("#advice")
    page.click("#hint")
    expect(page.locator(f"#hand {PICKED}")).to_have_count(len(SOLUTION[0]))
    page.click("#solution")
    expect(page.locator("#hand .card")).to_have_count(0)
    expect(page.locator("#advice")).to_have_text(idea)
    expect(page.locator("[data-place=bottom] .rating")).to_have_text("★1200?")
