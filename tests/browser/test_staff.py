import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from tests.support.browsing import PHONE, as_client
from tests.support.site import PASSWORD

from .test_accessibility import faults_on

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
    page.go_back()
    expect(page.get_by_text("That adjustment has been made.")).to_be_visible()

    page.get_by_role("link", name="Filter these transfers").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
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


def test_a_manager_takes_a_report_through_to_a_mute_that_the_player_sees(site, manager, new_page):
    pest, *readers = clients = [site.player() for _ in range(3)]
    table_id, sockets = site.table(clients, private=True)
    for socket, text in zip(sockets[::-1], ("first", "before it", "<b>" + "W" * 190), strict=True):
        socket.send(type="chat", text=text)
        while (line := sockets[1].receive("chat"))["text"] != text:
            pass
    for reader in readers:
        reader.post(f"/api/tables/{table_id}/report/", line=line["id"])

    page = sign_in(new_page(), site, manager, "/admin/")
    page.get_by_role("link", name="Open the queue").click()
    row = page.get_by_role("row").filter(has_text=pest.name)
    expect(row).to_contain_text("+1")
    expect(row.locator("td").last).to_be_in_viewport(ratio=1)
    row.get_by_role("link").first.click()
    expect(page.locator("#lines li")).to_have_text([re.compile("first"), re.compile("before it"), re.compile("<b>W")])
    assert faults_of_access(page) == []
    page.get_by_role("link", name="Mute").click()
    page.get_by_label("Reason").fill("Spam <i>again</i>")
    page.get_by_role("button", name="Mute").dblclick()
    expect(page.get_by_text(f"Done. Mute: {pest.name}")).to_be_visible()
    expect(row).to_have_count(0)

    muted = as_client(new_page(**PHONE), pest)
    muted.goto(f"{site.url}/tables/{table_id}/")
    muted.tap("#open-chat")
    muted.get_by_role("button", name="Hello!").tap()
    expect(muted.locator("#toast")).to_have_text(re.compile("Staff have muted you until .*: Spam <i>again</i>"))
    muted.goto(site.url)
    expect(muted.locator("#muted-notice")).to_contain_text("Spam <i>again</i>")


def test_on_a_phone_in_vietnamese_the_amounts_are_on_the_screen(site, manager, new_page):
    players = [site.player(f"{'W' * 28}{letter}{letter}") for letter in "ab"]
    table_id, [socket, _] = site.table(players, stake=100, size=2)
    players[1].post(f"/api/tables/{table_id}/leave/")
    socket.play_on()
    page = sign_in(new_page(locale="vi-VN", **PHONE), site, manager, "/admin/")
    expect(page.get_by_text("Báo cáo đang chờ")).to_be_visible()
    expect(page.locator("#last-backup")).to_contain_text("phút trước")
    for path in (
        "tienlen_site/pairflow/",
        "ledger/transfer/",
        f"tables/table/{table_id}/change/",
        "accounts/user/",
        None,
    ):
        page.goto(f"{site.url}/admin/{path}") if path else page.get_by_role("link", name=players[0].name).click()
        page.wait_for_selector("#content .number")
        edges = page.locator("#content .number").evaluate_all(
            "all => all.map((each) => each.getBoundingClientRect().right)"
        )
        assert max(edges) <= 360, page.url


def test_an_announcement_appears_live_on_every_kind_of_page_as_text(site, manager, new_page):
    stranger, player = new_page(locale="vi-VN", **PHONE), as_client(new_page(), guest := site.guest())
    stranger.goto(f"{site.url}/rules/")
    player.goto(f"{site.url}/tables/{guest.post('/api/tables/', private=True)['id']}/")
    page = sign_in(new_page(), site, manager, "/admin/plumbing/siteinfo/announce/")
    try:
        page.get_by_label("In English").fill("Restart at <b>nine</b>")
        page.get_by_label("In Vietnamese").fill("Chín giờ khởi động lại")
        page.get_by_role("button", name="Post").click()
        expect(stranger.locator("#announcement p")).to_have_text("Chín giờ khởi động lại")
        expect(player.locator("#announcement p")).to_have_text("Restart at <b>nine</b>")
        assert faults_on(stranger) == []
        player.get_by_role("button", name="Got it").click()
        expect(player.locator("#announcement")).to_be_empty()
    finally:  # other tests share the site
        page.goto(f"{site.url}/admin/plumbing/siteinfo/announce/")
        for language in ("In English", "In Vietnamese"):
            page.get_by_label(language).clear()
        page.get_by_role("button", name="Post").click()
        expect(stranger.locator("#announcement")).to_be_empty()
