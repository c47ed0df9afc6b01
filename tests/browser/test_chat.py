import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, as_client, sign_up
from tests.support.cards import position
from tests.support.scripted import ScriptedTable


@pytest.fixture
def table(site, new_page):
    table = ScriptedTable(site, new_page(**PHONE))
    table.tell()
    table.push(type="chat_history", lines=[])
    table.page.click("#open-chat")
    return table


def line(number, text, seat=1):
    return {
        "type": "chat",
        "id": number,
        "seat": seat,
        "text": text,
        "name": ["An", "Bình"][seat],
        "author": f"author{seat}",
    }


def test_chat_and_a_mute_outlast_a_reload_and_the_mute_can_be_undone(site, new_page):
    clients = [site.guest(), site.guest()]
    table_id, [_, friend] = site.table(clients)
    page = as_client(new_page(), clients[0])
    page.goto(f"{site.url}/tables/{table_id}/")
    friend.send(type="chat", text="chào")
    page.click("#open-chat")
    page.get_by_role("button", name="Mute").dblclick()
    page.reload()
    page.click("#open-chat")
    expect(page.locator("#chat-lines li")).to_have_count(0)
    page.get_by_role("button", name="Unmute Guest").click()
    expect(page.locator("#chat-lines p")).to_contain_text(["chào"])


def test_lines_said_during_a_drop_arrive_once_and_in_order(table):
    table.push(**line(1, "one"))
    table.sockets[0].close()
    table.until(lambda: len(table.sockets) == 2)
    table.tell()
    table.push(**line(4, "four"))
    table.push(type="chat_history", lines=[line(1, "one"), line(2, "two"), line(3, "three")])
    table.push(**line(3, "three"))
    expect(table.page.locator("#chat-lines p")).to_have_text([f"Bình: {n}" for n in ("one", "two", "three", "four")])


def test_two_taps_on_send_post_once_and_a_refused_line_can_be_sent_again(table):
    page = table.page
    page.fill("#chat-text", "chào")
    page.get_by_role("button", name="Send").dblclick()
    table.push(type="error", code="rate_limited", message="Too fast")
    expect(page.locator("#toast")).to_have_text("Too fast")
    assert len(table.sent) == 1
    page.get_by_role("button", name="Send").click()
    table.until(lambda: len(table.sent) == 2)
    table.push(**line(1, "chào", seat=0))
    expect(page.locator("#chat-text")).to_have_value("")


def test_the_sheet_stays_open_on_your_turn_and_says_so(table):
    table.show(position("3S", "4S", "5S", "6S"))
    expect(table.page.locator("#chat-text")).to_be_visible()
    table.page.get_by_role("button", name="Your turn").click()
    expect(table.page.locator("#chat")).to_be_hidden()


def test_a_mute_holds_when_the_guest_signs_up(site, new_page):
    clients = [site.guest(), site.guest()]
    table_id, [_, pest] = site.table(clients)
    page = as_client(new_page(), clients[0])
    page.goto(f"{site.url}/tables/{table_id}/")
    pest.send(type="chat", text="one")
    page.click("#open-chat")
    page.get_by_role("button", name="Mute").click()
    theirs = as_client(new_page(), clients[1])
    theirs.goto(f"{site.url}/accounts/signup/")
    sign_up(theirs, "Kẻ Quấy")
    page.reload()
    page.click("#open-chat")
    expect(page.get_by_role("button", name="Unmute Kẻ Quấy")).to_be_visible()
    expect(page.locator("#chat-lines li")).to_have_count(0)
