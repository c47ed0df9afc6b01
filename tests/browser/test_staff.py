import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from tests.support.browsing import as_client
from tests.support.site import PASSWORD

PROMOTE = """
from django.contrib.auth.models import Group
from accounts.models import User
User.objects.named({0!r}).update(is_staff=True)
User.objects.named({0!r}).get().groups.add(Group.objects.get(name="Managers"))
"""


@pytest.fixture(scope="module")
def manager(site):
    name = site.player().name
    assert site.manage("shell", "-c", PROMOTE.format(name)).returncode == 0
    return name


def sign_in(page, site, name, path):
    page.goto(site.url + path)
    expect(page).to_have_url(re.compile("/accounts/login/"))
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(site.url + path)
    return page


def find(page, typed, name):
    page.get_by_role("link", name="group Players").click()
    page.get_by_label("Name or email").fill(typed)
    page.get_by_role("button", name="Search", exact=True).click()
    page.wait_for_url(re.compile(r"\?q="))
    page.get_by_role("link", name=name).click()


def faults_of_access(page):
    expect(page.locator("#content")).to_be_visible()
    found = Axe().run(page, context="#content").response["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]


def test_a_manager_adjusts_a_balance_and_the_player_sees_it(site, manager, new_page):
    player = site.player("Đặng Thùy Trâm")
    page = sign_in(new_page(), site, manager, "/admin/")
    page.wait_for_function("() => Object.keys(Chart.instances).length === 3")
    assert faults_of_access(page) == []

    find(page, "dang thuy", player.name)
    page.get_by_role("link", name="Adjust balance").click()
    page.get_by_label("Amount").fill("1.5")
    page.get_by_label("Reason").fill("=Bù ván bị lỗi")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_role("alert")).to_contain_text("whole numbers")
    assert faults_of_access(page) == []
    page.get_by_label("Amount").fill("1.500")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_text(f"Give 1,500 chips to {player.name}?")).to_be_visible()
    page.get_by_role("button", name="Confirm").dblclick()
    expect(page.locator("#statement tbody tr").first).to_contain_text("11,500")
    assert faults_of_access(page) == []

    page.get_by_role("link", name="Filter these transfers").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    _, adjustment, _ = Path(download.value.path()).read_text("utf-8-sig").splitlines()
    assert adjustment.endswith(f"adjustment,(mint),{player.name},1500,,{manager},'=Bù ván bị lỗi")

    statement = sign_in(new_page(), site, player.name, "/me/statement/")
    expect(statement.get_by_role("row").filter(has_text="=Bù ván bị lỗi")).to_contain_text("+1,500")
    assert player.get("/api/me/")["balance"] == 11_500


def test_a_suspended_player_is_disconnected_and_their_seat_is_paid(site, manager, new_page):
    page = sign_in(new_page(), site, manager, "/admin/")
    players = [site.player() for _ in range(4)]
    table_id, (socket, *others) = site.table(players, stake=100)
    find(page, players[0].name, players[0].name)
    page.get_by_role("link", name="Suspend").click()
    page.get_by_label("Reason").fill("Dumping chips")
    page.get_by_role("button", name="Suspend").click()
    with pytest.raises(ConnectionClosed):
        socket.until(lambda state: False)
    lobby = as_client(new_page(), players[0])
    lobby.goto(site.url)
    lobby.click("#play")
    expect(lobby.locator("#toast")).to_contain_text("Staff have suspended this account.")

    page.get_by_role("link", name="Seated now").click()
    page.get_by_role("link", name="Stop and settle").click()
    page.get_by_label("Reason").fill("Collusion")
    page.get_by_role("button", name="Stop and settle").click()
    net = others[0].until(lambda state: state["status"] == "settled")["seats"][0]["net"]
    page.goto(f"{site.url}/admin/tables/table/{table_id}/change/")
    page.get_by_role("link", name=players[0].name).first.click()
    expect(page.locator(".tiles section").first).to_contain_text(f"{10_000 + net:,}")
    expect(page.get_by_text("And 0 held at tables")).to_be_visible()
