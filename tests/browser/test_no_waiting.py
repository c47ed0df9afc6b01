"""Play, the pause and the host, in real browsers."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, as_client, cards_in, my_turn, state_of
from tests.support.programs import wait_for
from tests.support.site import Site

from .test_accessibility import faults_on

HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its own, so that Play meets nobody from another module. Each test here has a game to itself."""
    with Site(tmp_path_factory.mktemp("no_waiting"), TIENLEN_TURN_SECONDS="600") as running:
        yield running


def press_play(site, page, game):
    page.goto(f"{site.url}/?chosen={game}")
    page.click("#play")
    page.wait_for_selector("#hand .card")
    return page


def with_bots(site, page):
    client = site.guest()
    table_id = client.post("/api/tables/")["id"]
    client.post(f"/api/tables/{table_id}/bots/")
    as_client(page, client).goto(f"{site.url}/tables/{table_id}/")
    my_turn(page)
    return client, f"/api/tables/{table_id}/"


def test_two_who_press_play_apart_sit_together_and_the_first_is_told(site, new_page):
    first = press_play(site, new_page(**PHONE), "standard")
    my_turn(first)
    expect(first.locator("#fast")).to_be_visible()
    second = press_play(site, new_page(), "standard")
    assert second.url == first.url
    expect(first.locator("#toast")).to_have_text(re.compile(r"Guest \d+ has joined, in place of Bot (Lan|Cúc|Trúc)\."))
    assert set(cards_in(second)) == set(state_of(second)["you"]["hand"])
    for lone_players_control in ("#fast", "#pause"):
        expect(first.locator(lone_players_control)).to_be_hidden()


def test_a_lone_player_chooses_the_pace_and_the_automatic_pass_at_the_table(site, new_page):
    page = new_page(auto_pass=True, **PHONE)
    client, table = with_bots(site, page)
    page.tap("#fast")
    expect(page.locator("#fast")).to_have_attribute("aria-pressed", "true")
    assert client.get(table)["fast"]
    page.tap("[data-opens=menu]")
    page.get_by_role("switch", name="Pass for me when nothing beats").uncheck()
    page.reload()
    expect(page.locator("#auto-pass")).not_to_be_checked()


def test_a_lone_player_chooses_the_bots_in_the_lobby_which_remembers_them(site, new_page):
    page = new_page(**PHONE)
    page.goto(f"{site.url}/?chosen=southern")
    page.tap("#choices summary")
    page.get_by_role("radio", name="Easy bots").check()
    page.reload()
    expect(page.locator("#choices summary")).to_have_text("Southern winner · Easy bots")
    page.tap("#play")
    page.wait_for_url("**/tables/*/")
    assert [seat["bot"] for seat in state_of(page)["seats"]] == [None, "easy", "easy", "easy"]
    expect(page.locator(".level[data-level=easy]")).to_have_count(3)


def test_a_pause_says_when_it_ends_and_outlasts_a_restart(new_page, tmp_path):
    with Site(tmp_path, TIENLEN_TURN_SECONDS="600") as own_site:
        page = new_page(expected_errors=["WebSocket", "ERR_CONNECTION"], reduced_motion="reduce", **PHONE)
        client, table = with_bots(own_site, page)
        page.tap("#pause")
        expect(page.locator("#paused-note")).to_contain_text("in 30 min. If nobody is here then, the session ends.")
        assert faults_on(page) == []
        turn = client.get(table)["turn"]
        own_site.stop()
        own_site.start()
        page.reload()
        assert client.get(table)["turn"] == turn
        expect(page.locator("#table")).to_have_attribute("data-turn", str(turn["id"]))
        page.tap("#resume")
        expect(page.locator("#paused")).to_be_hidden()
        assert not client.get(table)["paused"]


def test_a_lone_players_table_waits_while_the_page_is_hidden_or_gone(site, new_page):
    page = new_page(**PHONE)
    client, table = with_bots(site, page)
    address = page.url
    for interrupt, come_back in [
        (lambda: page.evaluate(HIDE, True), lambda: page.evaluate(HIDE, False)),
        (lambda: page.goto("about:blank"), lambda: page.goto(address)),
    ]:
        interrupt()
        wait_for(lambda: client.get(table)["paused"])
        come_back()
        wait_for(lambda: not client.get(table)["paused"])


def test_a_silent_socket_pauses_only_where_it_asked_for_that(site):
    clients = [site.guest(), site.guest()]
    (plain, [_]), (asked, [socket]) = (site.table([client]) for client in clients)
    for client, table_id in zip(clients, (plain, asked), strict=True):
        client.post(f"/api/tables/{table_id}/bots/")
    socket.until(lambda state: state["turn"])
    socket.send(type="pause_if_silent")
    assert socket.until(lambda state: state["paused"])["pause"]["automatic"]
    assert not clients[0].get(f"/api/tables/{plain}/")["paused"]


def test_leaving_says_what_will_happen_and_the_lobby_leads_back_to_the_seat(site, new_page):
    page = new_page()
    client, table = with_bots(site, page)
    page.click("[data-opens=menu]")
    page.click("#leave")
    expect(page.locator("#ends-with-you")).to_be_visible()
    page.keyboard.press("Escape")

    friend = site.guest()
    client.post(f"{table}leave/")
    shared, _ = site.table([friend, client])
    friend.post(f"/api/tables/{shared}/bots/")
    client.post(f"/api/tables/{shared}/leave/")
    page.goto(site.url)
    page.click("#seat-left")
    page.get_by_role("button", name="Take your seat back").click()
    expect(page.locator("#hand .card").first).to_be_visible()
    assert client.get("/api/me/")["table"] == shared


def test_a_host_removes_a_nicknamed_stranger_who_can_neither_start_nor_return(site, new_page):
    host, stranger = new_page(reduced_motion="reduce"), new_page(expected_errors=["409"], **PHONE)
    host.goto(site.url)
    host.click("[data-opens=new-table]")
    host.check("#new-table [name=private]")
    host.click("#new-table-form button")
    host.wait_for_url("**/tables/*/")
    stranger.goto(host.url)
    stranger.fill("#nickname", " Cô  Ba ")
    stranger.press("#nickname", "Enter")
    expect(stranger.locator("#waiting-note")).to_contain_text("the host, can start with bots")
    expect(stranger.locator("#call-bots")).to_be_hidden()
    expect(host.locator(".seat[data-place=right] .about")).to_have_text("Cô BaGuest")
    assert faults_on(host) == []

    host.get_by_role("button", name="Remove Cô Ba").click()
    host.click("#confirm-removal")
    expect(stranger.locator("#toast")).to_have_text("You no longer have a seat at this table.")
    stranger.tap("#sit")
    expect(stranger.locator("#toast")).to_have_text("The host has removed you from this table.")


def test_a_regular_is_greeted_by_name_and_their_chosen_picture_goes_to_the_table(site, new_page):
    page = as_client(new_page(reduced_motion="reduce", **PHONE), site.player("Bác Tư"))
    page.goto(f"{site.url}/?chosen=cards")
    expect(page.locator("h1")).to_have_text("Hello, Bác Tư")
    assert not re.search(r"no sign-up|\b0 players", page.inner_text("main"))
    page.get_by_role("button", name="Change your picture").tap()
    page.get_by_label("Cat").check()
    assert faults_on(page) == []
    with page.expect_navigation():
        page.get_by_role("button", name="Save").tap()
    page.click("#play")
    expect(page.locator("[data-place=bottom] .face")).to_have_attribute("data-avatar", "cat")


def test_a_friend_resumes_for_a_host_who_has_gone(site, new_page):
    host, friend = site.guest(), site.guest()
    table_id, [socket, _] = site.table([host, friend], private=True)
    host.post(f"/api/tables/{table_id}/bots/")
    page = as_client(new_page(**PHONE), friend)
    page.goto(f"{site.url}/tables/{table_id}/")
    socket.send(type="pause")
    expect(page.locator("#paused-note")).to_contain_text("has paused the table.")
    socket.close()
    expect(page.locator("#resume")).to_be_hidden()
    expect(page.locator("#paused-note")).to_contain_text("any player may resume", timeout=90_000)
    page.tap("#resume")
    expect(page.locator("#paused")).to_be_hidden()
