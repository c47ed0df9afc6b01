"""python -m tests.bench.first_visit [DEALS]: a new visitor on a phone, at default settings.

It times Play to cards, and the waiting in each deal: all the time from one dealing to the next in which the page does
not offer a move. The visitor makes the hint's move. Then it weighs the table's page.
"""

import json
import statistics
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright

from tests.support.browsing import PHONE, state_of
from tests.support.programs import chromium
from tests.support.site import Site

# Sums, by deal, the time for which the table does not wait for its player.
STOPWATCH = """() => {
    window.waited = {};
    let last = performance.now();
    setInterval(() => {
        const [now, deal] = [performance.now(), document.querySelector("#deal-number").textContent];
        if (!document.querySelector(".my-turn")) waited[deal] = (waited[deal] ?? 0) + (now - last) / 1000;
        last = now;
    }, 20);
}"""


def press_play(browser, site, locale):
    page = browser.new_context(locale=locale, **PHONE).new_page()
    page.goto(site.url)
    began = time.monotonic()
    page.tap("#play")
    page.wait_for_selector("#hand .card")
    return page, time.monotonic() - began


def waits_of_a_session(page):
    page.evaluate(STOPWATCH)
    while page.wait_for_selector(".my-turn, #rematch:visible", timeout=120_000).get_attribute("id") != "rematch":
        turn = page.get_attribute("#table", "data-turn")
        with page.expect_response("**/hint/") as hint:
            page.click("#hint")
        page.click("#play" if hint.value.json()["cards"] else "#pass")
        page.wait_for_selector(f"#table:not([data-turn='{turn}'])")
    return list(page.evaluate("waited").values())


def weigh(browser, seated):
    """Headers and bodies as sent, with nothing cached."""
    page = browser.new_context(locale="vi-VN", storage_state=seated.context.storage_state(), **PHONE).new_page()
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(seated.url, wait_until="networkidle")
    sizes = [request.sizes() for request in requests]
    total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    return {"table_page_kb": round(total / 1024, 1), "requests": len(sizes)}


def main(deals):
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, TIENLEN_BOT_SECONDS="", TIENLEN_PAUSE_SECONDS="") as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium())
        for locale in ("en-GB", "vi-VN"):
            to_cards, waits = [], []
            while len(waits) < deals:
                page, seconds = press_play(browser, site, locale)
                to_cards.append(round(seconds, 1))
                waits += waits_of_a_session(page)
            figures = {"mean_wait": round(statistics.fmean(waits), 1), "worst_wait": round(max(waits), 1)}
            game = {"scoring": state_of(page)["terms"]["scoring"], "deals": len(waits)}
            print(json.dumps({**game, "seconds_to_cards": to_cards, **figures}))
        print(json.dumps(weigh(browser, press_play(browser, site, "vi-VN")[0])))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 8)
