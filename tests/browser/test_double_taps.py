"""The second tap of two must not act on whatever has come to lie under the finger."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, as_client, cards_in
from tests.support.cards import position
from tests.support.scripted import ScriptedTable

# The page's clock stands still, so two taps are a double one however slow this machine is.
STILL = "const now = 1e12; Date.now = () => now + (Number(sessionStorage.later) || 0)"


@pytest.fixture
def page(new_page):
    page = new_page(reduced_motion="reduce", **PHONE)
    page.add_init_script(f"{{ {STILL} }}")
    return page


def middle(locator):
    locator.wait_for()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, spot):
    # Until a new page has been drawn, Chromium places a touch as if the page were a desktop's.
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    page.touchscreen.tap(*spot)


def test_a_quick_phrase_does_not_pick_the_card_beneath_it(site, page):
    table = ScriptedTable(site, page)
    table.show(position("3S 4S 5S 6S 7S 8S 9S TS JS QS KS AS 2S", "4C", "5C", "6C"))
    page.tap("#open-chat")
    spot = middle(page.get_by_role("button", name="Ouch!"))
    tap(page, spot)
    expect(page.locator("#chat")).to_be_hidden()
    tap(page, spot)
    assert cards_in(page, "[aria-pressed=true]") == []
    page.evaluate("sessionStorage.later = 1000")
    tap(page, spot)
    assert cards_in(page, "[aria-pressed=true]") != []


def test_nor_does_it_press_a_button_of_the_page_that_the_first_opened(site, page):
    client = site.guest()
    table_id = client.post("/api/tables/", private=True)["id"]
    as_client(page, client).goto(f"{site.url}/tables/{table_id}/")
    spot = middle(page.locator("#invite"))
    page.goto(f"{site.url}/rules/")
    tap(page, spot)
    page.goto(f"{site.url}/tables/{table_id}/")
    expect(page.locator("#invite")).to_be_visible()
    tap(page, spot)
    expect(page.locator("#invitation")).to_be_hidden()
    page.evaluate("sessionStorage.later = 1000")
    tap(page, spot)
    expect(page.locator("#invitation")).to_be_visible()


def test_two_taps_on_play_on_my_turn_leave_it_on(site, page):
    table = ScriptedTable(site, page)
    table.show(position("5S 9S", "4C 8C", "5C", "6C", turn=1))
    page.tap("#hand [data-card='9S']")
    for _ in range(2):
        page.tap("#queue")
    expect(page.locator("#queue")).to_have_attribute("aria-pressed", "true")
