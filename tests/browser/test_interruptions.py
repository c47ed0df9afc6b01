"""A table's page through restores, second tabs, Back and small screens."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tables.engine.deal import Move
from tables.engine.session import Session
from tables.state import Expected, Player
from tests.support import browsing
from tests.support.browsing import CORNER, PHONE, as_client, card
from tests.support.cards import after, cards, position
from tests.support.scripted import ScriptedTable
from tests.support.site import Site

HANDS = ("3S 4H 5D 6C 8H 8D 9S JH JD JC KS AH 2D", "4S 7C 7S QH 3H 3D 3C 9H 9D KH KD AD", "5S TH", "6H 7H")


def seeded(page):
    while not browsing.state_of(page)["you"]["seed"]:
        page.wait_for_timeout(30)


def test_a_restore_is_no_accusation(new_page, tmp_path):
    with Site(tmp_path, TIENLEN_TURN_SECONDS="600") as site:
        client = site.guest()
        table_id, [socket] = site.table([client])
        assert site.manage("backup", "early.sqlite3").returncode == 0
        page = as_client(new_page(expected_errors=["WebSocket", "ERR_CONNECTION"]), client)
        page.goto(f"{site.url}/tables/{table_id}/")
        seeded(page)
        client.post(f"/api/tables/{table_id}/bots/", level="easy")
        socket.play_on(until=lambda state: state["deal"] == 2)
        expect(page.locator("#fairness")).to_have_text("✓ Shuffle checked")
        browsing.my_turn(page)

        site.stop()
        assert site.manage("restore", "early.sqlite3").returncode == 0
        site.start()
        expect(page.locator("#call-bots")).to_be_visible()
        expect(page.locator("#announcement")).to_contain_text("Tables, chips and results went back to")
        socket = client.socket(table_id)
        client.post(f"/api/tables/{table_id}/bots/", level="easy")
        socket.play_on(until=lambda state: state["deal"] == 3)
        expect(page.locator("#fairness")).to_have_attribute("data-finding", "interrupted")
        page.goto(f"{site.url}/tables/{table_id}/deals/2/")
        expect(page.locator("#shuffle-check")).to_contain_text("restored from a backup")


def test_a_seat_that_was_freed_and_retaken_on_another_device_is_no_accusation(site, new_page):
    client, friend = site.guest(), site.guest()
    table_id, [_, stays] = site.table([client, friend])
    page = as_client(new_page(), client)
    page.goto(f"{site.url}/tables/{table_id}/")
    seeded(page)
    page.goto(f"{site.url}/rules/")
    for action in ("leave", "join", "bots"):
        client.post(f"/api/tables/{table_id}/{action}/")
    friend.post(f"/api/tables/{table_id}/leave/")
    page.goto(f"{site.url}/tables/{table_id}/")
    client.socket(table_id).play_on(until=lambda state: state["result"])
    expect(page.locator("#fairness")).to_have_attribute("data-finding", "unseeded")
    stays.close()


def test_a_page_that_back_brings_out_of_the_cache_says_that_its_player_is_back(site, new_page):
    table = ScriptedTable(site, new_page())
    table.show(position(*HANDS, turn=2))
    table.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    table.until(lambda: len(table.sockets) == 2)
    table.show(position(*HANDS, turn=3), seats=(replace(table.state.player(0), timeouts=2), *table.state.seats[1:]))
    assert table.until(lambda: table.sent) == [{"type": "back"}]


def test_of_two_tabs_only_the_one_last_touched_sounds(site, new_page):
    client = site.guest()
    table_id = client.post("/api/tables/")["id"]
    first = as_client(new_page(sound=True), client)
    count_tones = "tones = 0; OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => tones++"
    first.context.add_init_script(count_tones)
    tabs = [first, first.context.new_page()]
    for tab in tabs:
        tab.goto(f"{site.url}/tables/{table_id}/")
        tab.click("#waiting-title")
    client.post(f"/api/tables/{table_id}/bots/")
    for tab in tabs:
        browsing.my_turn(tab)
    assert [tab.evaluate("tones") > 0 for tab in tabs] == [False, True]


def test_a_play_queued_as_an_answer_is_dropped_aloud_when_its_trick_ends(site, new_page):
    table = ScriptedTable(site, new_page(reduced_motion="reduce"), "southern")
    table.show(position(*HANDS, turn=2, top=Move(1, cards("2S"))))
    card(table.page, "9S").click(**CORNER)
    table.page.click("#queue")
    table.show(position(*HANDS, turn=1))
    expect(table.page.locator("#toast")).to_have_text("The trick is over, so your cards were not played.")


@pytest.mark.parametrize(
    "names",
    [
        ("Nguyễn Hải Yến", "Hải Yến", "Nghiêm Hải Yến", "Trương Hải Yến"),
        ("x" * 14 + "a" + "x" * 14, "x" * 14 + "b" + "x" * 14, "x" * 20 + "1", "x" * 20 + "2"),
    ],
)
def test_no_two_seats_have_one_label(site, new_page, names):
    table = ScriptedTable(site, new_page(**PHONE))
    table.show(position(*HANDS), seats=tuple(Player(name, user=seat) for seat, name in enumerate(names)))
    assert len({label[:12] for label in table.page.locator(".seat .name").all_text_contents()}) == 4


def test_with_large_text_a_count_stays_on_one_line(site, new_page):
    table = ScriptedTable(site, new_page(**PHONE))
    table.show(position(*HANDS))
    table.page.evaluate("document.documentElement.style.fontSize = '200%'")
    lines = """(count) => {
        const text = new Range();
        text.selectNodeContents(count);
        return [text.getClientRects().length, text.getBoundingClientRect().width <= count.offsetWidth];
    }"""
    assert table.page.locator("[data-place=right] .count").evaluate(lines) == [1, True]


@pytest.mark.parametrize("locale", ["en-GB", "vi-VN"])
def test_on_a_short_phone_the_result_leaves_every_button_in_reach(site, new_page, locale):
    small = PHONE | {"viewport": {"width": 375, "height": 553}}
    table = ScriptedTable(site, new_page(reduced_motion="reduce", locale=locale, **small), client=site.player())
    page, deal = table.page, after(table.rules, position(HANDS[0], HANDS[1], "5S", "6H 7H", turn=2), "5S")
    table.tell()
    table.tell(deal=deal, seats=(replace(table.state.player(0), timeouts=2), *table.state.seats[1:]))
    expect(page.locator("#back-from-result")).to_be_in_viewport(ratio=0.99)
    page.tap("#back-from-result")
    assert table.until(lambda: table.sent) == [{"type": "back"}]
    table.tell(status="settled", ending="won", stake=100, session=Session((2, 2, 2)), rating_changes=(1, 2, 3, 4))
    for button in page.locator("#after-session :visible").all():
        expect(button).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("ms", "told"), [(0, "A refill is waiting for you"), (3_600_000, "next refill is due on")])
def test_a_player_left_short_by_a_session_is_told_of_the_refill(site, new_page, ms, told):
    page = new_page()
    me = {"name": "An", "guest": False, "balance": 0, "held": 0, "table": None, "refill_in_ms": ms}
    page.route("**/api/me/", lambda route: route.fulfill(json=me))
    table = ScriptedTable(site, page, client=site.player())
    table.tell(status="settled", ending="stopped", stake=100)
    expect(page.locator("#rematch-cost")).to_contain_text(told)
    assert page.is_visible("#refill") == (ms == 0)


def test_a_waiting_table_says_who_is_awaited_and_why_it_closed(site, new_page):
    table = ScriptedTable(site, new_page())
    note, held = table.page.locator("#waiting-note"), {"expected": (Expected(3, "Dũng"),), "held_until": 600_000}
    table.tell(status="waiting", deal_number=0, seats=(*table.state.seats[:3], None), **held)
    expect(note).to_have_text(re.compile(r"Seats are held for Dũng for \d+ s"))
    table.tell(status="closed", seats=(None,) * 4, expected=(), ending="stopped")
    expect(note).to_contain_text("Staff stopped it")


def test_a_latecomer_to_the_old_link_finds_the_new_table(site, new_page):
    client = site.guest()
    old, [socket] = site.table([client])
    client.post(f"/api/tables/{old}/bots/", level="easy")
    socket.play_on()
    new = client.post(f"/api/tables/{old}/rematch/")["id"]
    page = new_page()
    page.goto(f"{site.url}/tables/{old}/")
    page.get_by_role("link", name="Go to the new table").click()
    page.wait_for_url(f"**/tables/{new}/")


def test_with_large_text_the_menu_the_advice_and_the_chat_stay_on_a_phone(site, new_page):
    table = ScriptedTable(site, new_page(**PHONE, locale="vi"), client=site.player())
    page = table.page
    table.show(position("3S 4S", "4C", "5C", "6C"))
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.eval_on_selector("#advice", "advice => advice.scrollWidth <= advice.clientWidth")
    expect(page.locator("[data-opens=menu]")).to_be_in_viewport(ratio=1)
    page.tap("#open-chat")
    for control in page.locator("#chat :is(button, input):visible").all():
        expect(control).to_be_in_viewport(ratio=1)
