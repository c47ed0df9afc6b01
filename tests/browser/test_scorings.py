"""Places, penalties and small tables in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tables.engine import scoring
from tests.browser.test_accessibility import faults_on
from tests.browser.test_hand import with_time_stopped
from tests.support import browsing
from tests.support.browsing import CORNER, PHONE, as_client, card, make_move, play_to_the_end, state_of
from tests.support.cards import after, position
from tests.support.scripted import ScriptedTable
from tests.support.site import Site

VIETNAMESE_PHONE = {"locale": "vi-VN", "reduced_motion": "reduce", **PHONE}
THREE_PAIRS = "4S 4C 5S 5C 6S 6C"


@pytest.fixture(scope="module")
def patient_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("patient"), TIENLEN_TURN_SECONDS="600") as running:
        yield running


def number_in(text):
    return int(re.sub(r"[^\d-]", "", text.replace("−", "-")))


def test_a_phone_plays_paid_places_in_vietnamese_and_finds_its_balance_explained(new_page, patient_site):
    page = as_client(new_page(**VIETNAMESE_PHONE), patient_site.player())
    page.goto(patient_site.url)
    expect(page.locator("#game-chosen")).to_have_text("Nhất nhì ba bét")
    expect(page.locator(".tier[data-stake='100']")).to_contain_text("Cần 2.000 chip")
    page.tap(".tier[data-stake='100'] button")
    page.wait_for_url("**/tables/*/")
    expect(page.locator("#balance")).to_have_text("8.000")
    browsing.start_with_bots(page, lambda button, **options: button.tap(**options))
    fingers = {
        "pick": lambda name: card(page, name).tap(**CORNER),
        "play": lambda: page.tap("#play"),
        "pass_": lambda: page.tap("#pass"),
    }
    end = play_to_the_end(page, fingers)
    net = end["seats"][0]["net"]
    expect(page.locator("#result-payments li")).to_have_count(len(end["result"]["payments"]))
    expect(page.locator("#balance")).to_have_text(f"{10_000 + net:,}".replace(",", "."))
    expect(page.locator("#fairness")).to_have_attribute("data-finding", re.compile("proved|unseeded"))
    faults = faults_on(page)

    page.tap("[data-opens=menu]")
    page.tap(".balance")
    page.get_by_text("Xem từng khoản").tap()
    assert sum(map(number_in, page.locator(".payments .amount").all_inner_texts())) == net
    expect(page.locator(".payments").first).to_contain_text(" trả ")
    faults += faults_on(page)
    for part in ("deals/", "deals/1/"):
        page.goto(f"{patient_site.url}/tables/{end['id']}/{part}")
        faults += faults_on(page)
    assert faults == []


def test_two_people_play_by_cards_on_a_sixty_second_clock(new_page, site):
    host, friend = pages = [new_page(reduced_motion="reduce"), new_page(reduced_motion="reduce", **PHONE)]
    host.goto(site.url)
    host.click("[data-opens=new-table]")
    host.select_option("#new-game", label="Southern by cards")
    host.select_option("#new-size", "2")
    expect(host.locator("#new-clock")).to_be_hidden()
    host.get_by_text("More terms").click()
    host.select_option("#new-clock", "60")
    host.select_option("#new-length", label="2 deals")
    host.get_by_label("Instant wins").uncheck()
    expect(host.locator("[name=private]")).to_be_checked()
    assert faults_on(host) == []
    host.click("#new-table-form button")
    host.wait_for_url("**/tables/*/")

    friend.goto(host.url)
    expect(friend.locator("#waiting")).to_contain_text("2 players, 2 deals, 60 seconds a turn. No instant wins.")
    with friend.expect_navigation():
        friend.click("#sit")
    expect(friend.locator(".to-move .face")).to_have_text(re.compile(r"^(60|[45]\d)$"))
    assert friend.locator(".seat").evaluate_all("seats => seats.map((seat) => seat.dataset.place)") == ["bottom", "top"]
    while (state := state_of(host))["status"] == "playing":
        if state["turn"]:
            mover = pages[state["turn"]["seat"]]
            mover.wait_for_selector(f".my-turn[data-turn='{state['turn']['id']}']")
            make_move(mover, state_of(mover), **browsing.by_mouse(mover))
    assert (state["deal"], sum(seat["points"] for seat in state["seats"])) == (2, 0)
    expect(pages[state["winner"]].locator("#result-title")).to_have_text("You win the session!")
    expect(friend.locator("#result-payments")).to_contain_text(re.compile("Cards left|Frozen"))
    friend.click("#deal-number")
    expect(friend.locator("#scores h3")).to_have_text(["Deal 2", "Deal 1"])
    assert faults_on(friend) == []

    host.goto(site.url)
    expect(host.locator("#game-chosen")).to_have_text("Southern by cards")


def test_places_chops_and_a_frozen_seat_are_shown_as_they_happen(new_page, site):
    table = ScriptedTable(site, with_time_stopped(new_page(**VIETNAMESE_PHONE)), "southern", scoring="places")
    page, deal = table.page, position(f"3S {THREE_PAIRS}", "3C 2H KS KH", "3D 7D", "8S 9S 2S")

    def go_on(*moves):
        nonlocal deal
        table.show(deal := after(table.rules, deal, *moves))

    go_on("3S", "3C", "3D", "pass", "pass", "pass")
    go_on("7D")
    expect(page.locator(".seat .tag")).to_have_text(["", "", "Nhất", "Cóng"])
    expect(page.locator("#flash")).to_have_text("Tới!Chi · Nhất")
    page.clock.run_for(1_400)
    expect(page.locator("#flash")).to_have_text("Cóng!Dũng")
    deal = position(f"3S {THREE_PAIRS}", "3C 2H KS KH", "3D 7D 8D", "3H 9S 2S")
    go_on("3S", "3C", "3D", "3H", "pass", "pass", "pass", "9S", "pass", "2H", "pass", "pass", "KS", "pass", "2S")
    go_on(THREE_PAIRS)
    assert deal.out == (3, 0)
    expect(page.locator("#advice")).to_have_text("Bạn đã tới Nhì. Các nhà khác đánh tiếp.")
    expect(page.locator("#hand .card")).to_have_count(0)

    deal = position(f"3S {THREE_PAIRS} KD", "2H KS", "7D 8D", "9S 2S")
    go_on("3S", "2H", "pass", "pass")
    go_on(THREE_PAIRS)
    expect(page.locator("#flash")).to_have_text("Chặt!Bình trả An 2 điểm")
    page.clock.resume()
    assert faults_on(page) == []
    deal = after(table.rules, deal, "pass", "KD")
    table.tell(
        deal=deal,
        turn=None,
        session=table.state.session.after(0),
        payments=(scoring.payments(table.state.rule_set, deal),),
    )
    expect(page.locator("#result-rows .badge")).to_have_text(["Nhất", "Nhì", "Cóng", "Cóng"])
    expect(page.locator("#result-payments li")).to_have_text(
        ["Bình trả AnBị chặt2", "Chi trả AnCóng4", "Dũng trả AnCóng4", "Dũng trả AnThối1"]
    )
    expect(page.locator("[data-place=bottom] .net")).to_have_text("+11 điểm")
    assert faults_on(page) == []


def test_three_sit_round_the_table_and_the_opening_card_is_named(new_page, site):
    table = ScriptedTable(site, new_page(**PHONE), size=3)
    table.show(position("4C 9S", "4H", "5S", opening=True))
    expect(table.page.locator("#advice")).to_have_text("Your lead. It must include 4♣.")
    assert table.page.locator(".seat").evaluate_all("seats => seats.map((seat) => seat.dataset.place)") == [
        "bottom",
        "right",
        "left",
    ]


def test_the_lobby_prices_the_chosen_game_and_remembers_it(new_page, site):
    page = as_client(new_page(), site.player())
    page.goto(site.url)
    page.click("#choices summary")
    expect(page.locator("#quick-scoring")).to_be_hidden()
    page.get_by_role("radio", name="Southern").check()
    page.get_by_role("radio", name="By cards").check()
    expect(page.locator(".tier[data-stake='100']")).to_contain_text("Buy-in 7,000")
    expect(page.locator(".tier[data-stake='1000']")).to_contain_text("You need 60,000 more chips")
    page.click("[data-opens=new-table]")
    page.select_option("#new-game", "standard")
    page.select_option("#new-size", "2")
    expect(page.locator("#new-stake [value='100']")).to_have_text("100 · Buy-in 300")
    page.goto(f"{site.url}/rules/")
    expect(page.locator("[aria-current=page]")).to_have_text(["Southern", "By cards"])
    expect(page.get_by_text("the three pairs pays 15")).to_be_visible()
    assert faults_on(page) == []
