"""Whole sessions in Chromium, against the real `serve`."""

import re

import pytest
from playwright.sync_api import Locator, expect

from tests.support import browsing
from tests.support.browsing import CORNER, PHONE, card, cards_in, make_move, my_turn, play_to_the_end, state_of
from tests.support.site import Site
from tests.support.touch import Finger


@pytest.fixture(scope="module")
def patient_site(tmp_path_factory):
    """No turn runs out here, however busy the machine."""
    with Site(tmp_path_factory.mktemp("patient"), TIENLEN_TURN_SECONDS="600") as running:
        yield running


def new_table(page, **choices):
    page.click("[data-opens=new-table]")
    for name, value in choices.items():
        page.select_option(f"#new-table [name={name}]", value)
    page.click("#new-table-form button")
    page.click("#call-bots")


def test_a_stranger_plays_by_clicking_reloads_sees_a_timeout_and_gets_a_rematch(new_page, tmp_path):
    with Site(tmp_path, TIENLEN_TURN_SECONDS="12") as site:
        page = new_page(reduced_motion="reduce")
        page.goto(site.url)
        page.click("#play")
        make_move(page, my_turn(page), **browsing.by_mouse(page))

        before = my_turn(page)
        page.reload()
        expect(page).to_have_title(re.compile("Your turn"))
        assert sorted(cards_in(page)) == sorted(before["you"]["hand"])

        expect(page.locator(".hurry[data-place=bottom]")).to_be_visible()
        expect(page.locator("#toast")).to_have_text("Time ran out. Once more, and a bot plays for you.")
        expect(page.locator("#announcer")).to_contain_text("Time ran out.")
        end = play_to_the_end(page)
        deals = page.request.get(f"{site.url}/api/tables/{end['id']}/record/").json()["deals"]
        assert "timeout" in {move["by"] for deal in deals for move in deal["moves"]}
        expect(page.locator("#result-title")).to_have_text(re.compile("wins? the session"))
        expect(page.locator("#fairness")).to_have_attribute("data-finding", re.compile("proved|unseeded"))

        page.click("#rematch")
        expect(page.locator("#hand .card").first).to_be_visible()
        assert end["id"] not in page.url
        page.close()


def test_a_new_player_signs_up_plays_for_100_and_finds_the_right_balance(new_page, patient_site):
    page = new_page(reduced_motion="reduce")
    page.goto(patient_site.url)
    page.click("#stakes > summary")
    page.click(".tier[data-stake='100'] a")
    browsing.sign_up(page, "Đức Việt")
    expect(page.locator("#balance")).to_have_text("10,000")
    expect(page.locator(".tier[data-stake='100']")).to_contain_text("Buy-in 700")
    page.click(".tier[data-stake='100'] button")
    page.wait_for_url("**/tables/*/")
    expect(page.locator("#balance")).to_have_text("9,300")
    browsing.start_with_bots(page, Locator.click)

    end = play_to_the_end(page)
    won = end["seats"][0]["wins"]
    balance = f"{10_000 + 300 * won - 100 * (end['deal'] - won):,}"
    expect(page.locator("#result-note")).to_have_text(f"Chips are paid. You have {balance}.")
    expect(page.locator("#balance")).to_have_text(balance)
    page.click("[data-opens=menu]")
    page.click(".balance")
    expect(page.locator("tbody tr").first.locator("td").last).to_have_text(balance)

    page.locator("tbody a").first.click()
    page.get_by_role("link", name="Deal 1").click()
    expect(page.locator("#hands .card")).to_have_count(52)
    expect(page.locator("#shuffle-check")).to_have_text("✓ Shuffle checked")
    page.click("#next")
    expect(page.locator("#on-table [data-card='3S']")).to_be_visible()
    page.click("#ask-review")
    expect(page.locator("#lessons li").first).to_be_visible(timeout=120_000)
    page.reload()
    expect(page.locator("#chances")).to_have_attribute("points", re.compile(r"^0,.* 300,"))


def test_a_southern_session_by_touch_on_a_phone_in_vietnamese(new_page, patient_site):
    page = new_page(locale="vi-VN", reduced_motion="reduce", **PHONE)
    page.goto(patient_site.url)
    page.tap("#choices summary")
    page.get_by_role("radio", name="Nhất ăn tất").tap()
    page.tap("#stakes > summary")
    expect(page.locator("details.terms:visible")).to_contain_text("♥")
    page.get_by_role("button", name="Chơi ngay").tap()
    page.wait_for_url("**/tables/*/")
    expect(page.locator("h1")).to_contain_text("Nhất ăn tất")
    my_turn(page)
    assert cards_in(page) == state_of(page)["you"]["hand"]  # the protocol's order is the Southern one
    fingers = {
        "pick": (finger := Finger(page)).tap,
        "play": lambda: finger.flick(cards_in(page, "[aria-pressed=true]")[0]),
        "pass_": page.get_by_role("button", name="Bỏ lượt").tap,
    }
    assert play_to_the_end(page, fingers)["rules"] == "southern"
    expect(page.locator("#result-title")).to_contain_text("thắng trận")


def test_a_session_by_keyboard_alone_is_announced_to_a_screen_reader(new_page, patient_site):
    page = new_page(reduced_motion="reduce")
    press = page.keyboard.press

    def go_to(selector, key):
        page.wait_for_selector(selector)
        for _ in range(20):
            if page.locator(f"{selector}:focus").count():
                return
            press(key)
        raise AssertionError(f"{key} never reaches {selector}")

    def pick(name):
        go_to(f"#hand [data-card='{name}']", "ArrowRight")
        press("Space")

    page.goto(patient_site.url, wait_until="load")
    go_to("[data-opens=new-table]", "Tab")
    press("Enter")
    go_to("#new-table-form summary", "Tab")
    press("Enter")
    go_to("#new-length", "Tab")
    press("ArrowUp")  # to two wins
    go_to("#new-table-form button", "Tab")
    press("Enter")
    page.wait_for_url("**/tables/*/")
    go_to("#call-bots", "Tab")
    press("Enter")
    my_turn(page)
    expect(page.locator("#announcer p").last).to_have_text(re.compile("Your turn|Your lead|Nothing in your hand"))
    assert page.get_by_role("button", name=re.compile(r"^\w+ of (spades|clubs|diamonds|hearts)$")).count() == 13
    press("ArrowRight")
    play_to_the_end(page, {"pick": pick, "play": lambda: press("Enter"), "pass_": lambda: press("p")})
    expect(page.locator("#announcer")).to_contain_text(re.compile(r"plays .*of (spades|clubs|diamonds|hearts)"))
    expect(page.locator("#result-title")).to_be_focused()
    go_to("#rematch", "Tab")


def test_a_page_rides_through_a_restart_of_the_site_with_its_seat_and_selection(new_page, tmp_path):
    with Site(tmp_path, TIENLEN_TURN_SECONDS="600") as site:
        page = new_page(expected_errors=["WebSocket", "ERR_CONNECTION"])
        page.goto(site.url)
        new_table(page)
        before = my_turn(page)
        card(page, before["you"]["hand"][0]).click(**CORNER)
        selected = cards_in(page, "[aria-pressed=true]")
        site.stop()
        expect(page.locator("#connection")).to_have_text("Reconnecting…")
        expect(page.locator("#play")).to_be_disabled()
        site.start()
        expect(page.locator("#connection")).to_be_empty()
        assert (state_of(page)["turn"]["id"], cards_in(page, "[aria-pressed=true]")) == (before["turn"]["id"], selected)
        make_move(page, before, **browsing.by_mouse(page))
