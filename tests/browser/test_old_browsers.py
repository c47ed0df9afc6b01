"""What old phones and a home network lack, taken away from Chromium. ESLint holds the rest of the line."""

import hashlib
import hmac
import re

import httpx
from playwright.sync_api import expect

from tests.support.browsing import PHONE, by_mouse, cards_in
from tests.support.site import Site

NO_DIALOGS = """
    for (const name of ["showModal", "show", "close", "open"]) delete HTMLDialogElement.prototype[name];
    delete window.HTMLDialogElement;
"""
HASHES = """async (messages) => {
    const { sha256, hmac } = await import("/static/shuffle/sha256.js");
    const key = Uint8Array.from(messages[32]);
    return messages.map((each) => [sha256(Uint8Array.from(each)), hmac(key, Uint8Array.from(each))].map((h) => [...h]));
}"""


def test_a_family_on_plain_http_and_without_dialogs_plays_a_checked_deal(new_page, tmp_path):
    with Site(tmp_path, TIENLEN_ALLOWED_HOSTS="home.test", TIENLEN_PAUSE_SECONDS="2") as site:
        page = new_page(expected_errors=["Cross-Origin-Opener-Policy"], reduced_motion="reduce", **PHONE)
        page.add_init_script(NO_DIALOGS)
        page.goto(f"http://home.test:{site.port}/")
        assert page.evaluate("[isSecureContext, crypto.subtle]") == [False, None]
        page.click("[data-opens=new-table]")
        page.click("#new-table-form button")
        page.click("#open-chat")
        page.get_by_role("button", name="Hello!").click()
        expect(page.locator("#chat")).to_be_hidden()
        page.click("[data-opens=menu]")
        page.keyboard.press("Escape")
        expect(page.locator("[data-opens=menu]")).to_be_focused()
        page.click("#call-bots")

        hands = by_mouse(page)
        while page.wait_for_selector(".my-turn, #result:visible").get_attribute("id") == "table":
            turn = page.get_attribute("#table", "data-turn")
            if page.is_enabled("#pass"):
                hands["pass_"]()
            else:
                held = cards_in(page)
                hands["pick"]("3S" if "3S" in held else held[0])  # the other 3s sort before the one that must open
                hands["play"]()
            expect(page.locator("#table")).not_to_have_attribute("data-turn", turn)
        expect(page.locator("#fairness")).to_have_attribute("data-finding", "proved")
        page.close()


def test_our_own_sha256_agrees_with_the_standard_librarys(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/rules/")
    messages = [bytes((7 * n + length) % 256 for n in range(length)) for length in range(200)]
    assert page.evaluate(HASHES, [list(each) for each in messages]) == [
        [list(hashlib.sha256(each).digest()), list(hmac.digest(messages[32], each, "sha256"))] for each in messages
    ]


def test_the_policy_names_the_socket_for_safari_15(site):
    table_id = site.guest().post("/api/tables/", private=True)["id"]
    policy = httpx.get(f"{site.url}/tables/{table_id}/").headers["Content-Security-Policy"]
    assert f"ws://127.0.0.1:{site.port}" in re.search("connect-src[^;]*", policy)[0].split()


def test_an_older_browser_is_told_so(site, new_page):
    def as_if_unsupported(route):
        route.fulfill(response=(css := route.fetch()), body=css.text().replace("@supports (", "@supports not ("))

    page = new_page()
    page.goto(site.url)
    expect(page.get_by_text("This browser is too old")).to_be_hidden()
    page.route("**/base*.css", as_if_unsupported)
    page.reload()
    expect(page.get_by_text("This browser is too old")).to_be_visible()
