"""The lobby keeps itself current."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import as_client
from tests.support.site import Site

HIDE = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# As in Safari, but for longer: until a little after a request has been refused.
STALE_COOKIES = """() => {
  const realFetch = fetch;
  Object.defineProperty(document, "cookie", { value: document.cookie, configurable: true });
  window.fetch = async (...request) => {
    const reply = await realFetch(...request);
    if (reply.status === 403) setTimeout(() => delete document.cookie, 200);
    return reply;
  };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its own, as the list has room for only so many tables."""
    with Site(tmp_path_factory.mktemp("lobby"), TIENLEN_TURN_SECONDS="600") as running:
        yield running


def row(page, table_id):
    return page.locator(f"#table-{table_id}")


def test_a_newcomer_to_an_empty_site_sees_one_way_in_and_no_stakes_filters_or_list(site, new_page):
    page = new_page()
    page.goto(site.url)
    assert page.locator("main .primary:visible").all_inner_texts() == ["Play"]
    assert page.locator(":is(.tier, #filters, #open-tables, input):visible").count() == 0


def test_tables_come_and_go_under_a_filter_while_the_focus_stays_and_nothing_is_asked_for(site, new_page):
    player, host, rich = site.player(), site.guest(), site.player()
    first = host.post("/api/tables/")["id"]
    page = as_client(new_page(), player)
    page.goto(site.url, wait_until="networkidle")
    asked = []
    page.on("request", lambda request: request.resource_type in ("fetch", "document") and asked.append(request.url))
    page.focus(f"#row-{first}")
    paid = rich.post("/api/tables/", stake=100)["id"]
    site.guest().post(f"/api/tables/{first}/join/")
    expect(row(page, paid)).to_be_visible()
    expect(row(page, first)).to_contain_text("2/4")
    expect(page.locator(f"#row-{first}")).to_be_focused()

    expect(page.locator("#filters")).to_be_hidden()
    for _ in range(4):
        site.guest().post("/api/tables/")
    page.select_option("#filters [name=stake]", "100")
    expect(row(page, first)).to_be_hidden()
    player.post(f"/api/tables/{paid}/join/")
    expect(page.locator("#balance")).to_have_text("9,300")
    expect(page.locator("#back-to-table")).to_be_visible()
    expect(page.locator("#crowd-100")).to_contain_text("2 players")
    for client in (player, rich):
        client.post(f"/api/tables/{paid}/leave/")
    expect(page.locator("#tables")).to_contain_text("No open table is like that")
    assert asked == []


def test_a_hidden_lobby_holds_no_socket_and_catches_up_when_it_is_seen_or_the_site_is_back(site, new_page):
    page, sockets = new_page(expected_errors=["WebSocket"]), []
    page.on("websocket", lambda socket: sockets.append(socket))
    with page.expect_websocket():
        page.goto(site.url)
    first = site.guest().post("/api/tables/")["id"]
    expect(row(page, first)).to_be_visible()
    with sockets[0].expect_event("close"):
        page.evaluate(HIDE, True)
    missed = site.guest().post("/api/tables/")["id"]
    page.wait_for_timeout(1500)
    assert (len(sockets), row(page, missed).count()) == (1, 0)
    page.evaluate(HIDE, False)
    expect(row(page, missed)).to_be_visible()

    site.children("daphne")[0].kill()
    site.wait_until_healthy()
    expect(row(page, site.guest().post("/api/tables/")["id"])).to_be_visible()


def test_a_stranger_is_seated_although_scripts_see_the_new_cookie_late(site, new_page):
    page, refused = new_page(expected_errors=["403"]), []
    page.on("response", lambda response: response.status == 403 and refused.append(response.url))
    page.goto(site.url)
    page.evaluate(STALE_COOKIES)
    page.click("#play")
    page.wait_for_url("**/tables/*/")
    assert refused == [f"{site.url}/api/quick-play/"]


def test_the_filters_outlast_a_reload(site, new_page):
    page, chosen = new_page(), {"stake": "100", "game": "cards", "status": "playing"}
    page.goto(f"{site.url}/?stake=0")
    for name, value in chosen.items():
        page.select_option(f"#filters [name={name}]", value)
    page.goto(page.url)
    assert {name: page.input_value(f"#filters [name={name}]") for name in chosen} == chosen
