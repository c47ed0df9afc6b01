from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest
from ledger.models import Account
from staff.dashboard.readonly import CappedPaginator
from staff.dashboard.site import site
from staff.services import actions
from tables import services
from tables.models import Table
from tests.support.world import new_player, set_balance
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.both_databases

PLAYERS, TRANSFERS, TABLES = "/admin/accounts/user/", "/admin/ledger/transfer/", "/admin/tables/table/"


def listed(client, url, **query):
    return list(client.get(url, query).context["cl"].result_list)


def one_deal(world, users=4, **options):
    table_id, users = world.table(users, **options)
    world.play(table_id, until=lambda state: state.session.winners)
    services.stop(table_id)
    services.settle(table_id)
    return table_id, users


def test_the_overview_adds_up(support, world):
    _, users = one_deal(world, stake=100)
    world.table(2, stake=1_000)
    world.table()
    owed, _ = world.table(1, stake=100, bots="easy", dealt=False)
    services.stop(owed)
    Table.objects.filter(pk=owed).update(ended_at=timezone.now() - timedelta(days=2))
    actions.adjust(support.user, users[0], amount=-300, reason="why", key=uuid4())
    mistake = actions.adjust(support.user, users[0], amount=50, reason="why", key=uuid4())
    actions.reverse(support.user, mistake, reason="why")
    User.objects.filter(pk=users[1].pk).update(last_seen=timezone.now() - timedelta(minutes=3))
    User.objects.filter(pk=users[2].pk).update(registered_at=timezone.now() - timedelta(days=31))

    shown = support.get("/admin/").context
    books, people, play = shown["books"], shown["people"], shown["play"]
    assert dict(books["issued"]) == {"welcome": 80_000, "refill": 0, "adjustment": -250, "reversal": -50}
    assert (books["wallet"], books["escrow"], books["house"], books["total"]) == (65_000, 16_800, -2_100, 79_700)
    assert (people["online"], people["guests"], play["overdue"]) == (11, 4, 1)
    assert play["stakes"] == [(0, 0, 1), (100, 0, 0), (1_000, 1, 0), (10_000, 0, 0)]
    sign_ups, sessions, staked = people["charts"] + play["charts"]
    assert (sign_ups.total, sessions.total, staked.total, len(staked.by_day)) == (7, 2, 5_600, 30)
    assert staked.by_day[Table.objects.get(pk=owed).ended_at.date()] == 2_800


def test_the_overview_shows_a_failed_audit_and_a_dead_worker(support):
    assert "None yet" in support.get("/admin/").text
    Account.objects.filter(kind="wallet").update(balance=1)
    run = audit.run_and_keep()
    page = support.get("/admin/").text
    assert "2 faults" in page
    assert "The worker is not running" in page
    assert run.faults[0] in support.get(f"/admin/tienlen_site/auditrun/{run.pk}/change/").text


def test_search_ignores_accents_case_and_word_order(support):
    duc, other = new_player("Nguyễn Đức"), new_player("Nguyễn An")
    for typed in "duc", "ĐỨC", "Đu\u031b\u0301c", " duc  nguyen ", duc.email.upper():
        assert listed(support, PLAYERS, q=typed) == [duc], typed
    assert listed(support, PLAYERS, q="nguyen") == [other, duc]
    assert listed(support, PLAYERS, q="%") == []


def test_players_sort_by_balance_and_guests_are_apart(support):
    rich, poor, guest = new_player(balance=50_000), new_player(balance=5), create_guest()
    assert listed(support, PLAYERS, o="1") == [rich, support.user, poor]
    assert listed(support, PLAYERS, o="-1") == [poor, support.user, rich]
    assert listed(support, PLAYERS, show="guests") == [guest]
    assert "A guest has no wallet" in support.get(f"{PLAYERS}{guest.pk}/change/").text


def test_a_statement_is_whole_and_links_to_its_tables(support, world):
    table_id, (player, *_) = one_deal(world, stake=100)
    for balance in range(1, 51):
        set_balance(player, balance)
    pages = [support.get(f"{PLAYERS}{player.pk}/change/", {"p": number}) for number in (1, 2)]
    lines = [line for page in pages for line in page.context["lines"]]
    assert (len(lines), sum(line["change"] for line in lines)) == (53, 50)
    assert f'href="{TABLES}{table_id}/change/"' in pages[1].text


def test_transfers_and_tables_are_filtered(support, world):
    paid, (an, binh, *_) = one_deal(world, stake=100)
    free, _ = world.table([an], rules="southern")
    today = timezone.now().date()
    assert [row.kind for row in listed(support, TRANSFERS, player=an.username)] == ["payout", "buy_in", "welcome"]
    assert len(listed(support, TRANSFERS, table=f"https://x.example/tables/{paid.upper()}/", kind="payout")) == 4
    assert len(listed(support, TRANSFERS, since=today - timedelta(1), until=today)) == 13
    assert listed(support, TRANSFERS, since=today + timedelta(1)) == []
    assert listed(support, TRANSFERS, until=today - timedelta(2)) == []
    for query, found in [
        ({"player": an.email}, [free, paid]),
        ({"player": an.username, "rival": binh.username}, [paid]),
        ({"stake": "0"}, [free]),
        ({"status": "settled"}, [paid]),
        ({"rules": "southern"}, [free]),
    ]:
        assert [table.pk for table in listed(support, TABLES, **query)] == found, query


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"player": "nobody"}, "Nobody has that name"),
        ({"since": "soon"}, "Enter a valid date"),
        ({"since": "2026-02-02", "until": "2026-02-01"}, "before the first day"),
        ({"table": "a\0b"}, "Null characters"),
    ],
)
def test_a_bad_filter_says_why_and_neither_lists_nor_exports(manager, query, message):
    for url in TRANSFERS, f"{TRANSFERS}export/":
        page = manager.get(url, query, follow=True)
        assert message in page.text
        assert page.context["cl"].result_count == 0


def test_odd_addresses_break_no_page(support):
    odd = {"p": "9" * 30, "o": "x.99.-1.3", "q": "\0", "_popup": "1", "all": "", "days": "x", "until": "9999-12-31"}
    for page in site._registry.values():
        for name, value in odd.items():
            assert support.get(page.list_url, {name: value}).status_code == 200, (page, name)
    assert support.get("/admin/search/?s=player&page=x").status_code == 200
    assert {support.get(f"{PLAYERS}{pk}/change/").status_code for pk in ("0", "abc", "9" * 18, "%00")} == {404}


def test_pages_of_a_sorted_list_follow_each_other(support, monkeypatch):
    monkeypatch.setattr(site.get_model_admin(User), "list_per_page", 2)
    poorer = [new_player(balance=balance) for balance in (30, 10, 40, 20)]
    pages = [listed(support, PLAYERS, o="1", p=number) for number in (1, 2, 3)]
    assert pages == [[support.user, poorer[2]], [poorer[0], poorer[3]], [poorer[1]]]


def test_a_long_list_says_that_it_stopped_counting(support, monkeypatch):
    monkeypatch.setattr(CappedPaginator, "MOST", 2)
    new_player(), new_player()
    assert "of 2 or more" in support.get(TRANSFERS).text


def test_a_reason_stays_text(manager):
    player = new_player()
    made = actions.adjust(manager.user, player, amount=5, reason="<i>why</i>", key=uuid4())
    log = "/admin/tienlen_site/staffaction/"
    for url in TRANSFERS, f"{TRANSFERS}{made.pk}/change/", f"{PLAYERS}{player.pk}/change/", log:
        page = manager.get(url).text
        assert "&lt;i&gt;why" in page
        assert "<i>why" not in page


def test_query_counts_do_not_grow(manager, world, monkeypatch):
    monkeypatch.setattr("plumbing.site_info.KEPT_SECONDS", 0)
    caches["process"].clear()
    regular = new_player()

    def grow():
        table_id, _ = one_deal(world, [regular, new_player(), new_player(), new_player()], stake=100)
        actions.adjust(new_player(), regular, amount=5, reason="why", key=uuid4())
        world.table(1)
        audit.run_and_keep()
        return table_id

    def counts(table_id):
        pages = ["/", "/me/statement/", "/admin/", f"{PLAYERS}{regular.pk}/change/"]
        found = []
        for url in [*pages, f"{TABLES}{table_id}/change/", *(page.list_url for page in site._registry.values())]:
            # A visit that comes a minute after the last one costs a query more.
            User.objects.update(last_seen=timezone.now())
            with CaptureQueriesContext(connection) as queries:
                assert manager.get(url).status_code == 200
            found.append(len(queries))
        return found

    few = counts(grow())
    grow(), grow()
    assert counts(grow()) == few
