"""Every player page: no axe violation, no sideways scroll and no console error, in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.browsing import PHONE, as_client
from tests.support.cards import after, position
from tests.support.programs import wait_for
from tests.support.scripted import ScriptedTable

OPEN_TO_ALL = [
    "/",
    "/privacy/",
    "/fair-play/",
    "/rules/",
    "/learn/",
    "/puzzles/",
    "/daily/",
    "/fairness/",
    "/leaderboard/",
    "/nowhere/",
    "/players/?q=ww",
    f"/players/{'W' * 30}/",
]
ENTRANCE = ["login/", "signup/", "inactive/", "confirm-email/", "confirm-email/old/", "password/reset/"]
ENTRANCE += ["password/reset/done/", "password/reset/key/1-old/", "password/reset/key/done/"]
OWN = ["/", "/me/", "/me/statement/", "/me/delete/", "/leaderboard/?by=chips", "/admin/"]
OWN += ["/accounts/email/", "/accounts/password/change/", "/accounts/logout/"]

LOOKS = {
    "light, Vietnamese, phone": {"color_scheme": "light", "locale": "vi-VN", **PHONE},
    "dark, English, desktop": {"color_scheme": "dark", "locale": "en-GB"},
}


def faults_on(page):
    found = Axe().run(page).response["violations"]
    faults = [f"{page.url} {fault['id']}: {[node['html'] for node in fault['nodes']][:3]}" for fault in found]
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(f"{page.url} scrolls sideways")
    return faults


@pytest.fixture(scope="module")
def veteran(site):
    """A player with the widest name, a rated paid session behind them, and a seat at a waiting table."""
    clients = [site.player("W" * 30), *(site.player() for _ in range(3))]
    table_id, [socket, *_] = site.table(clients, stake=1_000)
    for client in clients[1:]:
        client.post(f"/api/tables/{table_id}/leave/")
    socket.play_on()
    wait_for(lambda: clients[0].post(f"/api/tables/{table_id}/deals/1/review/")["status"] == "done", 120)
    waiting, [keeps_the_seat] = site.table(clients[:1], stake=100)
    yield clients[0], table_id, waiting
    keeps_the_seat.close()


@pytest.mark.parametrize("look", LOOKS)
def test_every_player_page(site, new_page, veteran, look):
    client, played, waiting = veteran
    page = new_page(expected_errors=["404", "403"], reduced_motion="reduce", **LOOKS[look])
    faults = []

    def visit(paths):
        for path in paths:
            page.goto(site.url + path)
            if path.endswith("/deals/1/"):
                page.wait_for_selector("#lessons li")
            faults.extend(faults_on(page))

    def open_dialogs(*buttons):
        for button in buttons:
            page.click(button)
            faults.extend(faults_on(page))
            page.keyboard.press("Escape")

    visit([*(f"/accounts/{path}" for path in ENTRANCE), *reversed(OPEN_TO_ALL)])
    assert page.evaluate("document.documentElement.dataset.dark") == str(look.startswith("dark")).lower()
    open_dialogs("[data-opens=menu]", "[data-opens=new-table]")
    as_client(page, client)
    visit([*OWN, *(f"/tables/{played}/{part}" for part in ("", "deals/", "deals/1/")), f"/tables/{waiting}/"])
    open_dialogs("#open-chat", "#waiting [data-invite]")

    table = ScriptedTable(site, page)
    hands = ("3S 4H 5D 6C 8H 8D 9S JH JD JC KS AH 2D", "4S 7C", "5S TH", "6H 7H 7D")
    table.show(after(table.rules, position(*hands, turn=1), "4S", "pass", "7H"))
    assert "\n".join(faults + faults_on(page)) == ""


def test_the_theme_and_the_four_colour_deck_are_switched_and_remembered(site, new_page):
    page = new_page(color_scheme="light")
    page.goto(f"{site.url}/rules/")

    def look():
        inks = page.locator(".card").evaluate_all("cards => cards.map((card) => getComputedStyle(card).color)")
        return len(set(inks)), page.evaluate("getComputedStyle(document.documentElement).colorScheme")

    assert look() == (2, "light")
    page.click("[data-opens=menu]")
    page.get_by_label("Dark theme").check()
    page.get_by_label("Four-colour deck").check()
    page.get_by_role("button", name="Tiếng Việt").click()
    page.get_by_role("heading", name="Cách chơi").wait_for()
    assert look() == (4, "dark")


def test_chromium_finds_the_site_installable(site, new_page):
    page = new_page()
    page.goto(site.url)
    errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    for icon in page.request.get(f"{site.url}/manifest.webmanifest").json()["icons"]:
        assert page.request.get(site.url + icon["src"]).body().startswith(b"\x89PNG")
