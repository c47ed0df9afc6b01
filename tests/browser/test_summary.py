"""The panel at the end of a session."""

import pytest
from playwright.sync_api import expect

from tables.engine.session import Session
from tests.support.browsing import PHONE
from tests.support.cards import after, position
from tests.support.scripted import ScriptedTable


@pytest.fixture
def table(site, new_page):
    return ScriptedTable(site, new_page(reduced_motion="reduce", **PHONE), client=site.player())


def settle(table, **fields):
    deal = after(table.rules, position("3S 4H 9D", "4S", "5S TH", "6H 2C", turn=1), "4S")
    session = Session((1, 0, 1, 1))
    table.tell(status="settled", ending="won", deal=deal, session=session, **fields)


def test_the_summary_shows_what_each_rated_seat_gained(table):
    settle(table, stake=1_000, rating_changes=(-12, 31, None, 0))
    rows = table.page.locator("#podium li")
    expect(rows.locator(".amount")).to_have_text(["+8,000", "0", "−4,000", "−4,000"])
    expect(rows.locator(".rating-change")).to_have_text(["★+31", "★−12", "★0"])
    expect(rows.nth(1).get_by_role("img", name="Rating −12")).to_be_visible()
    expect(table.page.locator("#rematch-cost")).to_have_text("A rematch has a buy-in of 7,000.")
    expect(table.page.locator("#rematch")).to_be_visible()


def test_a_rematch_that_is_out_of_reach_says_how_many_chips_are_missing(table):
    settle(table, stake=10_000)
    expect(table.page.locator("#rematch-cost")).to_have_text("You need 60,000 more chips for a rematch.")
    expect(table.page.locator("#rematch")).to_be_hidden()


@pytest.mark.parametrize("size", [(360, 640), (640, 360)], ids=["upright", "on its side"])
def test_people_can_talk_of_a_rematch_over_the_whole_summary(table, size):
    page = table.page
    page.set_viewport_size({"width": size[0], "height": size[1]})
    settle(table, stake=1_000, rating_changes=(-12, 31, None, 0), rematch="abcdefghjk")
    expect(page.locator("#rematch-cost")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#toast")).to_contain_text("shuffle")  # a scripted deal has no record
    table.say(seat=1, text="again?", id=1)
    expect(page.locator("#toast")).to_have_text("Bình: again?")
    page.tap("#open-chat")
    expect(page.locator("#chat-lines")).to_contain_text("again?")
