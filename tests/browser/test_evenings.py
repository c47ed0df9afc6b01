"""Two evenings a year apart, with five phones and a television."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, SETTLED, as_client
from tests.support.site import ROOT, Site, is_my_turn

from .test_accessibility import faults_on
from .test_gatherings import AT_GATHERING, AT_TABLE, SHORT

NAMES = ["Ba", "Má", "Hai", "Tư", "Út"]
OFFLINE = ["WebSocket", "ERR_CONNECTION"]
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("main *:not(script, .card *)")]
    .filter((each) => each.checkVisibility() && [...each.childNodes].some((node) => node.data?.trim()))
    .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


def look_at(page, name):
    page.evaluate(SETTLED)
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"evening-{name}.png"), full_page=True)
    assert faults_on(page) == []
    if page.url.endswith("/screen/"):
        assert (page.evaluate(SMALLEST_TEXT) >= 34, page.evaluate("layoutFaults()")) == (True, [])


def play_the_round(clients, path, earned):
    """Each phone's moves are made with its cookie. Adds up each name's points from the records."""
    seats = {each["name"]: each["table"] for each in clients[0].get(path)["members"]}
    own = [client.socket(seats[client.get("/api/me/")["name"]]) for client in clients]
    with ThreadPoolExecutor(len(own)) as threads:
        ends = list(threads.map(lambda socket: socket.play_on(), own))
    for name, end in zip(NAMES, ends, strict=True):
        for deal in clients[0].get(f"/api/tables/{end['id']}/record/")["deals"]:
            seat = end["you"]["seat"]
            earned[name] += sum(p["points"] * ((p["to"] == seat) - (p["from"] == seat)) for p in deal["payments"])
    for socket in own:
        socket.close()


@pytest.mark.timeout(480)
def test_a_family_comes_back_a_year_later_with_one_new_phone(tmp_path, new_page):
    def guest(name):
        client = site.guest()
        client.post("/api/me/name/", name=name)
        return client

    def phone(client):
        return as_client(new_page(expected_errors=OFFLINE, reduced_motion="reduce", **PHONE), client)

    def restart(**later):
        site.stop()
        site.env |= later
        site.start()

    with Site(tmp_path) as site:
        clients, earned = [guest(name) for name in NAMES], Counter()
        id = clients[0].post("/api/gatherings/", name="Tết nhà mình", timed=False, **SHORT)["id"]
        path, link = f"/api/gatherings/{id}/", f"{site.url}/gatherings/{id}/"
        # On the host's own laptop, which must not show the host's cards or follow them to a table.
        screen = as_client(new_page(expected_errors=OFFLINE, viewport={"width": 1920, "height": 1080}), clients[0])
        screen.add_init_script(path=ROOT / "tests/support/layout.js")
        heard = []
        screen.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
        screen.goto(f"{link}screen/")
        host, *_ = phones = [phone(client) for client in clients]
        for client, page in zip(clients, phones, strict=True):
            client.post(f"{path}join/")
            page.goto(link)
        expect(screen.locator("#ready")).to_have_text("5 people are ready.")
        look_at(screen, "arriving")
        expect(host.locator("#keep-safe")).to_be_visible()
        host.get_by_role("button", name="Má").click()
        host.click("#second-host")
        expect(host.locator("#keep-safe")).to_be_hidden()

        host.click("#by-hand")
        for name, table in zip(NAMES, "21212", strict=True):
            host.get_by_role("combobox", name=name).select_option(table)
        look_at(host, "seating")
        host.click("#start-as-seated")
        for page in phones:
            page.wait_for_url(AT_TABLE)
        expect(screen.locator("#tables .name")).to_have_text(["Má", "Tư", "Ba", "Hai", "Út"])
        expect(screen.locator("#tables .on-turn")).to_have_count(2)
        host.click("[data-opens=menu]")
        host.click("#pause-round")
        expect(screen.locator("#progress")).to_have_text("Paused")
        restart()
        expect(phones[3].locator("#connection")).to_be_empty()
        expect(phones[3].locator("#paused-note")).to_contain_text("The whole round is paused.")
        expect(phones[3].locator("#paused button:visible")).to_have_count(0)
        look_at(phones[1], "paused")
        phones[1].click("#resume-round")
        expect(screen.locator("#tables .on-turn")).to_have_count(2)
        for client in clients:
            if is_my_turn((socket := client.socket(client.get("/api/me/")["table"])).receive("state")):
                socket.move()
            socket.close()
        expect(screen.locator("#tables .cards .card").first).to_be_visible()
        look_at(screen, "tables")
        play_the_round(clients, path, earned)
        clients[0].post(f"{path}end/")
        expect(screen.locator("#winners [data-place='1']").first).to_be_visible()
        expect(screen.locator(".honours")).to_be_visible()
        look_at(screen, "podium")
        assert not any('"hand":' in frame or '"you":{' in frame for frame in heard)

        for page in phones:
            page.goto("about:blank")
        restart(PYTHONPATH=str(ROOT / "tests/support/later"), DAYS_LATER="365")
        clients[4] = guest("Út mới")
        phones[4] = phone(clients[4])
        phones[4].goto(link)
        phones[4].get_by_text("Played here before").click()
        look_at(phones[4], "claiming")
        phones[4].locator("#old-rows li", has_text="Út").get_by_role("button").dblclick()
        expect(phones[4].locator("#withdraw")).to_be_visible()
        for page in phones[:4]:
            page.goto(link)
        look_at(host, "claimed")
        host.get_by_role("button", name="Yes, join their scores").dblclick()
        expect(phones[4].locator("#standings .own")).to_contain_text("Út mới")
        host.click("#next-evening")
        expect(screen.locator("#progress")).to_have_text("Evening 2 · Round 1")
        expect(screen.locator("#ready")).to_have_text("5 people are ready.")
        host.click("#start")
        phones[4].wait_for_url(AT_TABLE)
        play_the_round(clients, path, earned)

        host.click("#to-gathering")
        host.wait_for_url(AT_GATHERING)
        host.click("#all-time")
        expect(host.locator("#record .evenings li")).to_have_count(2)
        expect(host.locator("#record .running polyline")).to_have_count(10)
        look_at(host, "all-time")
        totals = {each["name"].split()[0]: each["total"] for each in clients[0].get(path)["members"]}
        shown = [int(text.replace("−", "-")) for text in host.locator("#record .score").all_inner_texts()]
        assert (totals, shown) == (dict(earned), sorted(earned.values(), reverse=True))
