"""What an operator meets in a day's work."""

import re
from uuid import uuid4

import pytest

from accounts.models import User
from accounts.services import create_guest
from players import personal_data
from tables.engine.session import new_terms
from tests.support.forms import sign_up, words
from tests.support.world import balance_of, new_player

PLAYERS, TABLES, TRANSFERS = "/admin/accounts/user/", "/admin/tables/table/", "/admin/ledger/transfer/"


def listed(response):
    return list(response.context["cl"].result_list)


def test_nobody_adjusts_their_own_wallet_or_a_deleted_accounts(manager):
    personal_data.delete(deleted := new_player())
    for player in (manager.user, deleted):
        manager.post(f"{PLAYERS}{player.pk}/adjust/", {"amount": "1000000", "reason": "why", "key": uuid4()})
        assert balance_of(player) == 10_000


def test_a_review_is_a_plain_page_that_moves_nothing(manager):
    player = new_player()
    page = manager.get(f"{PLAYERS}{player.pk}/adjust/", {"amount": "5", "reason": "why", "key": uuid4()})
    assert (f"Give 5 chips to {player.username}?" in page.text, balance_of(player)) == (True, 10_000)


def test_no_role_chosen_changes_nothing_and_a_superuser_can_be_made_again(superuser):
    other = new_player(is_staff=True, is_superuser=True)
    for chosen, after in (({}, True), ({"group": "none"}, False), ({"group": "Superuser"}, True)):
        superuser.post(f"{PLAYERS}{other.pk}/role/", {"reason": "why"} | chosen)
        assert User.objects.get(pk=other.pk).is_superuser == after


def test_a_search_finds_guests_in_either_language_and_names_sort_without_accents(manager):
    guest = create_guest()
    for typed in (guest.username, guest.username.replace("Guest", "khách")):
        assert listed(manager.get(PLAYERS, {"q": typed})) == [guest]
    people = [new_player(f"{name} X") for name in ("Cao", "Đặng", "Em", "Vũ")]
    assert [each for each in listed(manager.get(PLAYERS, {"o": "0"})) if each in people] == people


def test_a_filter_takes_a_name_without_accents_unless_two_fit(manager):
    player = new_player("Đặng Hòa")
    assert [each.target_id for each in listed(manager.get(TRANSFERS, {"player": "dang hoa"}))] == [player.wallet_id]
    new_player("Đằng Hoa")
    assert "it could be: Đặng Hòa, Đằng Hoa" in manager.get(TRANSFERS, {"player": "dang hoa"}).text


@pytest.mark.parametrize(
    "link", ["{}", "https://x.org/tables/{}/deals/2/", "http://x.org/admin/tables/table/{}/change/"]
)
def test_the_tables_filter_takes_any_link_to_a_table(manager, world, link):
    (table_id, _), _ = world.table(1), world.table(1)
    assert [each.pk for each in listed(manager.get(TABLES, {"table": link.format(table_id.upper())}))] == [table_id]


def test_chip_flows_lists_as_many_tables_as_it_counts(manager, world):
    pair = [new_player(), new_player()]
    # At two stakes, so that the pair cannot come out even.
    terms = new_terms("winner", size=2)
    played = [world.play(world.table(pair, stake=stake, terms=terms)[0]) for stake in (100, 0, 1000)]
    world.table(pair, stake=100)
    [(link, count)] = re.findall(r'href="([^"]*rival[^"]*)">(\d+)', manager.get("/admin/tienlen_site/pairflow/").text)
    assert (int(count), {each.pk for each in listed(manager.get(link.replace("&amp;", "&")))}) == (
        2,
        {played[0].id, played[2].id},
    )


def test_the_sites_name_contact_and_about_reach_pages_and_mail_as_text(manager, client, mailoutbox):
    details = {"name": "<i>Nhà</i>\nTa", "contact": "<i>ba@example.org", "about": "<i>Ours", "about_vi": "<i>Của ta"}
    assert manager.post("/admin/plumbing/siteinfo/details/", details).status_code == 302
    pages = {
        path: client.get(path).text for path in ("/", "/about/", "/contact/", "/privacy/", "/nowhere/", "/vi/about/")
    }
    pages |= {
        path: manager.get(path).text
        for path in ("/admin/", "/admin/plumbing/siteinfo/", "/admin/tienlen_site/staffaction/")
    }
    for path, page in pages.items():
        assert ("&lt;i&gt;Nhà&lt;/i&gt; Ta" in page, "<i>" in page) == (True, False), path
    assert ("Ours" in pages["/about/"], "Của ta" in pages["/vi/about/"], "ba@example.org" in pages["/contact/"]) == (
        True,
    ) * 3
    assert client.get("/manifest.webmanifest").json()["name"] == "<i>Nhà</i> Ta"
    sign_up(client)
    assert mailoutbox[0].subject.startswith("[<i>Nhà</i> Ta] ")


def test_the_dashboard_is_in_vietnamese_too(manager):
    assert "Chip đang ở đâu" in words(manager.get("/admin/", headers={"Accept-Language": "vi"}))
