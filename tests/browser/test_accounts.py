"""Signing up and in, as people really do it: with two taps, two tabs and a seat to lose."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, as_client, cards_in
from tests.support.site import PASSWORD


def tap_twice(page, selector, ms=200):
    page.locator(selector).evaluate("(button, ms) => { button.click(); setTimeout(() => button.click(), ms); }", ms)


def slow_answers(page):
    """As on a poor connection: the server has acted, and the next page is yet to come."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)


def test_two_taps_on_sign_up_send_it_once(site, new_page):
    page, posts = new_page(**PHONE), []
    page.goto(f"{site.url}/accounts/signup/")
    page.on("request", lambda request: posts.extend([request.url] * (request.method == "POST")))
    for name, value in {"username": "Hai Lần", "email": "hai@example.org", "password1": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    page.fill("[name=password2]", PASSWORD)
    slow_answers(page)
    tap_twice(page, "main form button")
    expect(page.locator("#balance")).to_have_text("10,000")
    assert len(posts) == 1


def test_a_second_tap_while_the_new_table_loads_does_nothing(site, new_page):
    page, posts = new_page(), []
    page.goto(site.url)
    page.click("[data-opens=new-table]")
    page.on("request", lambda request: posts.extend([request.url] * (request.method == "POST")))
    slow_answers(page)
    page.locator("#new-table-form button").evaluate("(button) => setInterval(() => button.click(), 100)")
    page.wait_for_url("**/tables/*/")
    assert [url.removeprefix(site.url) for url in posts] == ["/api/guest/", "/api/tables/"]


def test_a_double_tap_that_opens_a_sheet_does_not_close_it(site, new_page):
    page = new_page()
    page.goto(site.url)
    page.dblclick("[data-opens=menu]")
    expect(page.locator("#menu")).to_be_visible()


def test_a_form_in_a_tab_from_before_play_works_and_the_guest_keeps_their_seat(site, new_page):
    name, table = site.player().name, new_page()
    table.goto(site.url)
    early = table.context.new_page()
    early.goto(f"{site.url}/accounts/login/")
    table.click("[data-opens=new-table]")
    table.click("#new-table-form button")
    table.click("#call-bots")
    expect(table.locator("#hand .card")).to_have_count(13)
    hand = set(cards_in(table))
    early.fill("[name=login]", name)
    early.fill("[name=password]", PASSWORD)
    early.click("main form button")
    expect(early.locator("#back-to-table")).to_be_visible()
    expect(table.locator("[data-place=bottom]")).to_have_attribute("aria-label", re.compile(name))
    expect(table.locator("#hand .card").first).to_be_visible()
    assert set(cards_in(table)) <= hand


@pytest.mark.parametrize("live", [True, False], ids=["by itself", "when Play is pressed"])
def test_a_lobby_whose_sign_in_has_ended_says_so_and_makes_no_guest(site, new_page, live):
    client = site.player()
    page = as_client(new_page(), client)
    if not live:
        page.route_web_socket("**/ws/lobby/*", lambda socket: None)
    page.goto(site.url)
    client.send("POST", "/accounts/logout/")
    if not live:
        page.click("#play")
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    expect(page.locator("#balance")).to_be_hidden()
    assert page.request.get(f"{site.url}/api/me/").json()["name"] is None


def test_a_seat_whose_sign_in_has_ended_is_shown_the_way_back(site, new_page):
    client = site.player()
    table_id = client.post("/api/tables/")["id"]
    page = as_client(new_page(), client)
    page.goto(f"{site.url}/tables/{table_id}/")
    page.wait_for_selector("#table[data-turn=undefined]")
    client.send("POST", "/accounts/logout/")
    page.locator("#absence").get_by_role("link", name="Sign in").click()
    expect(page.locator("main [name=next]")).to_have_value(f"/tables/{table_id}/")


def test_already_at_another_table_links_to_it(site, new_page):
    client, other = site.guest(), site.guest().post("/api/tables/")["id"]
    own = client.post("/api/tables/")["id"]
    page = as_client(new_page(expected_errors=["409"]), client)
    page.goto(f"{site.url}/tables/{other}/")
    page.click("#sit")
    page.locator("#toast").get_by_role("link", name="Back to your table").click()
    page.wait_for_url(f"**/tables/{own}/")
