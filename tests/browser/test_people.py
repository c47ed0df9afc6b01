"""Finding, following and inviting people, and making a program."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, as_client
from tests.support.site import Program

from .test_accessibility import LOOKS, faults_on


def test_a_player_is_found_followed_seen_in_the_lobby_and_invited_on_another_page(site, new_page):
    friend = as_client(new_page(**PHONE), site.player("Nguyễn Thị Diễm"))
    friend.goto(f"{site.url}/rules/")
    page = as_client(new_page(), host := site.player())
    page.goto(f"{site.url}/players/")
    page.get_by_role("searchbox").fill("diem nguyen")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Nguyễn Thị Diễm").click()
    page.get_by_role("button", name="Follow").dblclick()
    expect(page.get_by_role("button", name="Stop following")).to_be_visible()
    page.goto(site.url)
    expect(page.locator("#following")).to_contain_text("Nguyễn Thị DiễmOnline")
    assert faults_on(page) == []

    page.goto(f"{site.url}/tables/{host.post('/api/tables/', private=True)['id']}/")
    page.click("#invite")
    page.locator("#invitees").get_by_role("button", name="Invite").click()
    expect(friend.locator("#called")).to_contain_text(f"{host.name} invites you to a table.")
    assert faults_on(page) + faults_on(friend) == []
    friend.get_by_role("link", name="Have a look").tap()
    friend.wait_for_url(page.url)
    friend.tap("#sit")
    page.keyboard.press("Escape")
    page.locator("[data-place=right]:not(.vacant) .avatar").click()
    expect(page.locator("#players").get_by_role("link", name="Nguyễn Thị Diễm")).to_be_visible()
    expect(friend.locator("#called")).to_be_empty()


@pytest.mark.parametrize("look", LOOKS)
def test_a_program_is_made_shown_once_and_revoked_on_the_profile(site, new_page, look):
    owner = site.player()
    page = as_client(new_page(expected_errors=["400"], **LOOKS[look]), owner)
    page.goto(f"{site.url}/me/")
    page.fill("#program-name", owner.name)
    page.keyboard.press("Enter")
    expect(page.locator("#program-error")).not_to_be_empty()
    page.fill("#program-name", name := f"May {owner.name}")
    page.keyboard.press("Enter")
    expect(page.locator("#token")).to_be_visible()
    program = Program(site.url, {"name": name, "token": page.input_value("#token")})
    assert (program.get("/api/me/")["name"], faults_on(page)) == (name, [])
    page.click("#token-kept")
    page.click("[data-opens=program]")
    assert (page.input_value("#token"), faults_on(page)) == ("", [])
    with page.expect_navigation():
        page.click("#revoke")
    assert program.send("GET", "/api/me/").status_code == 401


def test_the_api_page_shows_its_introduction_and_a_routes_refusals(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/api/docs")
    expect(page.get_by_role("heading", name="Signing in")).to_be_visible()
    page.get_by_text("Quick Play").click()
    expect(page.get_by_text("insufficient_balance").first).to_be_visible()


def test_an_invitation_comes_again_after_not_now_and_goes_with_its_table(site, new_page):
    host, guest = site.player(), site.player()
    host.post(f"/api/players/{guest.name}/follow/")
    table_id = host.post("/api/tables/", private=True)["id"]
    page = as_client(new_page(), guest)
    page.goto(f"{site.url}/rules/")
    host.post(f"/api/players/{guest.name}/invite/", table=table_id)
    page.get_by_role("button", name="Not now").click()
    expect(page.locator("#called")).to_be_empty()
    host.post(f"/api/players/{guest.name}/invite/", table=table_id)
    expect(page.locator("#called")).to_contain_text("invites you")
    host.post(f"/api/tables/{table_id}/leave/")
    expect(page.locator("#called")).to_be_empty()


def test_a_latecomer_is_told_why_they_watch(site, new_page):
    host, page = site.guest(), new_page(**PHONE)
    table_id = host.post("/api/tables/", private=True, turn_seconds=300)["id"]
    host.post(f"/api/tables/{table_id}/bots/")
    page.goto(f"{site.url}/tables/{table_id}/")
    expect(page.locator("#advice")).to_contain_text("The session has begun, and has no free seat.")
