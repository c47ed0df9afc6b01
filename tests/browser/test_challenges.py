"""One day's deals as three players, through a restart and over midnight."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from tests.support.browsing import PHONE, as_client, by_mouse, make_move, my_turn, state_of
from tests.support.site import Site

from .test_accessibility import faults_on

TODAY = "/api/challenges/daily/?rules=southern&scoring=cards"


def moves_at(client, table):
    return [deal["moves"] for deal in client.get(f"/api/tables/{table}/record/")["deals"]]


def signed(points):
    return f"{points:+}".replace("-", "−") if points else "0"


def test_three_play_one_days_deals_through_a_restart_and_over_midnight(tmp_path, new_page):
    # The same hour on both sides of the date line, and not near its own midnight.
    west = 10 if datetime.now(UTC).hour in (11, 12) else 12
    with Site(tmp_path, TIENLEN_TIME_ZONE=f"Etc/GMT+{west}") as site:
        early, late = site.player("Sớm"), site.player("Muộn")
        day = early.get(TODAY)
        first = early.post(f"/api/challenges/{day['id']}/play/")["id"]
        points = early.socket(first).play_on()["seats"][0]["points"]
        with pytest.raises(ConnectionClosed, match="4404"):
            late.socket(first).receive("state")

        errors = ["WebSocket", "ERR_CONNECTION"]
        page = new_page(expected_errors=errors, reduced_motion="reduce", permissions=["clipboard-read"], **PHONE)
        page.goto(f"{site.url}/daily/?game=cards")
        page.dblclick("#begin")
        make_move(page, my_turn(page), **by_mouse(page))
        expect(page.locator("#hint, #open-chat, #leave").locator("visible=true")).to_have_count(0)
        page.click("[data-opens=menu]")
        page.click("#put-down")
        expect(page.locator("#daily")).to_contain_text("as you left it")

        site.stop()
        site.env["TIENLEN_TIME_ZONE"] = f"Etc/GMT-{24 - west}"
        site.start()
        page.reload()
        page.click("#pick-up")
        while state := my_turn(page):
            make_move(page, state, **by_mouse(page))
        table = state_of(page)["id"]
        page.click("#to-result")
        # All three make the same moves, so the experts must have answered alike.
        expect(page.locator("#own-points")).to_have_text(signed(points))
        expect(page.locator("#par")).to_have_text(signed(early.get(f"/api/challenges/{day['id']}/")["par"]))
        expect(page.locator("#streak")).to_have_text("1 day in a row")
        page.click("#share")
        shared = page.evaluate("navigator.clipboard.readText()")
        assert (f"My points: {signed(points)}." in shared, shared.endswith(f"/challenges/{day['id']}/")) == (True, True)
        assert faults_on(page) == []

        assert late.get(TODAY)["id"] != day["id"]
        third = late.post(f"/api/challenges/{day['id']}/play/")["id"]
        late.socket(third).play_on()
        assert moves_at(late, first) == moves_at(late, table) == moves_at(late, third)
        board = late.get(f"/api/challenges/{day['id']}/")["results"]
        assert [(each["table"], each["place"]) for each in board] == [(first, 1), (table, 1)]

        page.locator("#deal-by-deal a").first.click()
        expect(page.locator(".side h2")).to_contain_text(["You", "The expert"])
        hands = page.locator(".side .hands")
        page.fill("#step", "0")
        assert [hands.nth(side).locator(".card").count() for side in (0, 1)] == [52, 52]
        assert faults_on(page) == []
        as_client(page, early).goto(f"{site.url}/me/")
        assert faults_on(page) == []
