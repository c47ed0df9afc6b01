"""python -m tests.bench.slow_phone [VISITS]: a first visit at 150 ms and 1.6 Mbit/s, with the CPU slowed four times.

It times the lobby until Play can be pressed, presses it at once, and times the wait for cards. Nothing is cached.
"""

import json
import statistics
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright

from tests.support.browsing import PHONE
from tests.support.programs import chromium
from tests.support.site import Site

LINK = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
# Playwright's own waits and taps would add their polling to the time.
STOPWATCH = """
    if (location.pathname === "/") addEventListener("DOMContentLoaded", () => requestAnimationFrame(() => {
        sessionStorage.lobby = Date.now();
        document.querySelector("#play").click();
    }));
    else new MutationObserver(() => {
        if (document.querySelector("#hand .card")) sessionStorage.cards ??= Date.now();
    }).observe(document, { childList: true, subtree: true });
"""


def visit(browser, site):
    page = browser.new_context(locale="vi-VN", **PHONE).new_page()
    page.add_init_script(STOPWATCH)
    tools, sizes = page.context.new_cdp_session(page), []
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", LINK)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    began = time.time()
    page.goto(site.url, wait_until="commit")
    page.wait_for_url("**/tables/*/", wait_until="commit")
    page.wait_for_selector("#hand .card")
    lobby, cards = (int(page.evaluate(f"sessionStorage.{name}")) / 1000 - began for name in ("lobby", "cards"))
    page.wait_for_load_state("networkidle")
    page.context.close()
    sent = [size for size in sizes if size]
    return {"lobby": lobby, "to_cards": cards - lobby, "sum": cards, "requests": len(sent), "kb": sum(sent) / 1024}


def main(count):
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, TIENLEN_BOT_SECONDS="", TIENLEN_PAUSE_SECONDS="") as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium())
        visit(browser, site)  # the site loads its views meanwhile
        visits = [visit(browser, site) for _ in range(count)]
        medians = {name: round(statistics.median(each[name] for each in visits), 2) for name in visits[0]}
        print(json.dumps(medians | {"worst_sum": round(max(each["sum"] for each in visits), 2)}))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 7)
