"""python -m tests.bench.first_visit: a new visitor's clicks and wait until they hold cards, and the table's weight."""

import json
import tempfile
import time

from playwright.sync_api import sync_playwright

from tests.support.browsing import PHONE
from tests.support.programs import chromium
from tests.support.site import Site


def clicks_to_cards(browser, site, buttons):
    page = browser.new_context(locale="vi-VN", **PHONE).new_page()
    page.goto(site.url)
    began = time.monotonic()
    for button in buttons:
        page.tap(button)
    page.wait_for_selector("#hand .card")
    print(json.dumps({"clicks": len(buttons), "seconds_to_cards": round(time.monotonic() - began, 1)}))
    return page


def weigh(browser, seated):
    """Headers and bodies as sent, with nothing cached."""
    page = browser.new_context(locale="vi-VN", storage_state=seated.context.storage_state(), **PHONE).new_page()
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(seated.url, wait_until="networkidle")
    sizes = [request.sizes() for request in requests]
    total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    print(json.dumps({"table_page_kb": round(total / 1024, 1), "requests": len(sizes)}))


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, TIENLEN_BOT_SECONDS="", TIENLEN_PAUSE_SECONDS="") as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium())
        clicks_to_cards(browser, site, ["#play"])
        weigh(browser, clicks_to_cards(browser, site, ["#play", "#call-bots"]))


if __name__ == "__main__":
    main()
