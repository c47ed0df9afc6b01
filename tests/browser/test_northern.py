"""Northern play in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support import browsing
from tests.support.browsing import CORNER, PHONE, as_client, card, cards_in, play_to_the_end, state_of
from tests.support.cards import after, position
from tests.support.scripted import ScriptedTable
from tests.support.site import Site
from tests.support.touch import Finger

from .test_accessibility import faults_on


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("northern"), TIENLEN_TURN_SECONDS="600") as running:
        yield running


def test_a_phone_chooses_the_north_then_places_and_plays_a_paid_session_in_vietnamese(site, new_page):
    player = site.player()
    page = as_client(new_page(locale="vi-VN", reduced_motion="reduce", **PHONE), player)
    page.goto(site.url)
    page.tap("#choices summary")
    page.get_by_role("radio", name="Miền Bắc").tap()
    assert faults_on(page) == []
    page.tap(".tier[data-stake='100'] button")
    page.wait_for_url("**/tables/*/")
    browsing.start_with_bots(page, lambda button, **options: button.tap(**options))
    assert (state_of(page)["rules"], state_of(page)["terms"]["scoring"]) == ("northern", "places")
    suits = [name[1] for name in cards_in(page)]
    assert suits == sorted(suits, key="SCDH".index)
    finger = Finger(page)
    hands = {"pick": finger.tap, "play": lambda: page.click("#play"), "pass_": lambda: page.click("#pass")}
    net = play_to_the_end(page, hands)["seats"][0]["net"]
    expect(page.locator("#result-note")).to_contain_text(f"{10_000 + net:,}".replace(",", "."))
    assert player.get("/api/me/")["balance"] == 10_000 + net


def test_the_table_says_what_to_follow_with_and_why_a_2_cannot_be_left(site, new_page):
    table = ScriptedTable(site, new_page(reduced_motion="reduce"), "northern")
    page, advice = table.page, table.page.locator("#advice")
    table.show(after(table.rules, position("9D 9H KS 2S", "4S", "5S", "7H 8S", turn=3), "7H"))
    card(page, "9D").click(**CORNER)
    expect(advice).to_have_text("Follow with hearts, or play a 2.")
    table.show(position("5S 2H", "4S", "5C", "7H"))
    card(page, "5S").click(**CORNER)
    expect(advice).to_have_text("You cannot finish on a 2, and that would leave you nothing but 2s.")
    expect(page.locator("#play")).to_be_disabled()


def test_the_house_rules_in_a_form_follow_the_game_until_they_are_touched(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/?chosen=southern")
    page.click("[data-opens=new-table]")
    page.get_by_text("More terms").click()
    page.get_by_label("The winner leads the next deal").uncheck()
    expect(page.get_by_label("You may finish on a 2")).to_be_checked()
    page.select_option("#new-game", "northern")
    expect(page.get_by_label("You may finish on a 2")).not_to_be_checked()
    expect(page.get_by_label("Instant wins")).to_be_hidden()
    page.click("#new-table-form button")
    page.wait_for_url("**/tables/*/")
    house = state_of(page)["terms"]["house"]
    assert (house["finish_on_two"], house["winner_leads"], house["pass_locks_out"]) == (False, False, True)
