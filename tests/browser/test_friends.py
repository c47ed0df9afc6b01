"""Several browsers at one table, and the check of its shuffle."""

import re

import pytest
from playwright.sync_api import expect

from tables.engine.cards import names_of
from tables.engine.shuffle import Shuffle, commitment
from tables.state import Player
from tests.support import browsing
from tests.support.browsing import as_client, cards_in
from tests.support.scripted import ScriptedTable
from tests.support.site import is_my_turn


def test_friends_meet_by_link_chat_report_and_are_watched(site, new_page):
    host = new_page(permissions=["clipboard-read", "clipboard-write"])
    host.goto(site.url)
    host.click("[data-opens=new-table]")
    host.get_by_label("Private").check()
    host.get_by_role("button", name="Create the table").click()
    host.get_by_role("button", name="Invite friends").click()
    host.get_by_role("button", name="Copy").click()
    expect(host.locator("#toast")).to_have_text("Link copied.")
    link = host.evaluate("navigator.clipboard.readText()")
    host.keyboard.press("Escape")

    friend, watcher = new_page(), new_page()
    friend.goto(link)
    friend.get_by_role("button", name="Sit down").click()
    friend.wait_for_selector("#table[data-turn=undefined] #open-chat")
    friend.click("#open-chat")
    friend.get_by_label("Message").fill("<i>chào</i>")
    friend.keyboard.press("Enter")
    expect(friend.get_by_label("Message")).to_have_value("")
    host.click("#open-chat")
    expect(host.locator("#chat-lines")).to_contain_text("<i>chào</i>")
    host.get_by_role("button", name="Report").click()
    expect(host.locator("#toast")).to_have_text("Staff will see this line.")
    host.keyboard.press("Escape")

    host.click("#call-bots")
    expect(friend.locator("#hand .card")).to_have_count(13)
    watcher.goto(link)
    expect(host.locator("#watchers")).to_have_accessible_name("1 watching")
    expect(watcher.locator("#advice")).to_have_text("You are watching. The session has begun, and has no free seat.")
    expect(watcher.get_by_role("link", name="Find a table of your own")).to_be_visible()
    assert (cards_in(watcher), watcher.is_visible("#open-chat")) == ([], False)

    host.click("[data-opens=menu]")
    host.click("#leave")
    host.click("#leaving [data-leave]")
    expect(friend.locator("[data-place=left] .tag")).to_contain_text("Left")


@pytest.mark.parametrize("control", ["#invite", "#level"])
def test_inviting_a_friend_or_choosing_a_level_calls_off_quick_plays_bots(site, new_page, control):
    table = ScriptedTable(site, new_page())
    seats = (table.state.player(0), None, None, None)
    table.tell(status="waiting", deal_number=0, seats=seats, bots_at=8_000)
    with table.page.expect_response("**/keep-open/") as answer:
        table.page.click(control)
    assert answer.value.ok
    table.tell(seats=(*seats[:3], Player("Dũng", user=3)))
    expect(table.page.locator(control)).to_be_hidden()


def test_a_friend_reopens_a_closed_table_and_its_host_follows(site, new_page):
    client = site.guest()
    table_id = client.post("/api/tables/", private=True)["id"]
    client.post(f"/api/tables/{table_id}/leave/")
    host, friend = as_client(new_page(), client), new_page()
    for page in (host, friend):
        page.goto(f"{site.url}/tables/{table_id}/")
    friend.get_by_role("button", name="Reopen it").click()
    host.get_by_role("button", name="Join the new table").click()
    for page in (host, friend):
        expect(page.locator("#waiting-title")).to_have_text("Waiting for 2 more players")


def test_quick_phrases_arrive_in_the_readers_language_and_the_chat_opens_at_its_newest_line(site, new_page):
    table = ScriptedTable(site, new_page(locale="vi-VN", **browsing.PHONE))
    page = table.page
    table.tell()
    for number in range(12):
        table.say(seat=1, text=f"line {number}", id=number)
    table.say(seat=1, text="Thanks!", id=12)
    expect(page.locator("[data-place=right] .bubble")).to_contain_text("Cảm ơn")
    page.click("#open-chat.unread")
    expect(page.locator("#chat-lines li").last).to_be_in_viewport(ratio=0.9)
    page.locator("#phrases").get_by_text("Cảm ơn").click()
    assert table.until(lambda: table.sent) == [{"type": "chat", "text": "Thanks!"}]
    expect(page.locator("#open-chat.unread")).to_have_count(0)


def test_the_lobby_is_live_and_a_guest_signs_up_and_returns_to_a_paid_table(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/?stake=1000")
    table_id = site.player().post("/api/tables/", stake=1_000)["id"]
    page.click(f"#row-{table_id}")
    browsing.sign_up(page, "Thủy")
    expect(page.locator("#waiting-note")).to_have_text("Buy-in: 7,000 chips.")
    page.click("#sit")
    expect(page.locator("#balance")).to_have_text("3,000")
    page.goto(site.url)
    site.stranger().sign_in("thuỷ").post(f"/api/tables/{table_id}/leave/")
    expect(page.locator("#balance")).to_have_text("10,000")
    expect(page.locator("#back-to-table")).to_have_count(0)


def test_a_hint_selects_a_play_that_can_be_made(site, new_page):
    client = site.guest()
    table_id, [socket] = site.table([client])
    client.post(f"/api/tables/{table_id}/bots/", level="easy")
    while not (socket.until(is_my_turn) and (hint := client.post(f"/api/tables/{table_id}/hint/")["cards"])):
        socket.move()
        socket.receive("state")
    page = as_client(new_page(), client)
    page.goto(f"{site.url}/tables/{table_id}/")
    page.click("#hint")
    expect(page.locator("#play")).to_be_enabled()
    assert sorted(cards_in(page, "[aria-pressed=true]")) == sorted(hint)


def redeal(deal, secret=None, seed=None):
    """A record that agrees with itself, and with nothing that the browser was told."""
    shuffle = deal["shuffle"]
    shuffle["secret"], shuffle["seeds"][0] = secret or shuffle["secret"], seed or shuffle["seeds"][0]
    secret = bytes.fromhex(shuffle["secret"])
    shuffle["commitment"] = commitment(secret)
    deal["hands"] = [names_of(hand) for hand in Shuffle(secret, tuple(map(bytes.fromhex, shuffle["seeds"]))).hands()]


DOCTORING = {
    "nothing": lambda deal: None,
    "two hands swapped": lambda deal: deal["hands"].insert(1, deal["hands"].pop(2)),
    "another secret": lambda deal: deal["shuffle"].update(secret="11" * 32),
    "another secret, dealt to match": lambda deal: redeal(deal, secret="11" * 32),
    "your seed dropped, dealt to match": lambda deal: redeal(deal, seed="00" * 32),
}


@pytest.mark.parametrize("change", DOCTORING)
def test_an_honest_shuffle_gets_a_tick_and_a_doctored_record_a_warning(site, new_page, change):
    def doctor(route):
        record = route.fetch().json()
        DOCTORING[change](record["deals"][0])
        route.fulfill(json=record)

    client = site.guest()
    table_id, [socket] = site.table([client])
    page = as_client(new_page(), client)
    page.route("**/record/", doctor)
    page.goto(f"{site.url}/tables/{table_id}/")
    while not browsing.state_of(page)["you"]["seed"]:
        page.wait_for_timeout(30)
    client.post(f"/api/tables/{table_id}/bots/", level="easy")
    socket.play_on(until=lambda state: state["result"])
    expect(page.locator("#fairness")).to_have_text(
        "✓ Shuffle checked" if change == "nothing" else re.compile("does not match")
    )
    page.unroute_all(behavior="wait")
