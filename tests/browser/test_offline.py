from playwright.sync_api import expect

from tests.support.browsing import PHONE
from tests.support.site import Site

from .test_accessibility import faults_on


def test_a_reload_with_the_site_out_of_reach_shows_our_page_which_comes_back_by_itself(new_page, tmp_path):
    with Site(tmp_path) as site:
        page = new_page(expected_errors=["WebSocket", "ERR_"], service_workers="allow", locale="vi-VN", **PHONE)
        page.goto(site.url)
        page.tap("#play")
        page.wait_for_selector("#hand .card")
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        address = page.url
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        site.stop()
        page.reload()
        expect(page.locator("h1")).to_have_text("Mất mạng rồi")
        expect(page.locator(".site-header")).to_have_css("background-color", "rgb(69, 16, 13)")
        assert faults_on(page) == []
        site.start()
        expect(page.locator("#hand .card").first).to_be_visible()
        assert page.url == address
        page.close()
