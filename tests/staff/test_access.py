"""Every admin URL, as everyone."""

import re
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.test import Client
from django.urls import URLResolver, reverse

from accounts.models import Case, User
from accounts.moderation import reports
from accounts.services import create_guest
from gatherings.models import Gathering
from ledger.models import Account, Transfer
from plumbing.models import SiteInfo
from staff.models import StaffAction
from staff.services import actions
from staff.urls import site
from tables.engine.cards import names_of
from tables.models import Table
from tables.storage import store
from tables.templatetags.table_tags import cards
from tests.support.evening import Evening
from tests.support.world import new_player
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.slow

NEEDS = {
    "accounts_user_adjust": "adjust_balance",
    "ledger_transfer_reverse": "adjust_balance",
    "accounts_user_suspend": "suspend_user",
    "accounts_user_restore": "suspend_user",
    "accounts_user_resetlink": "reset_password",
    "accounts_user_export": "export_chips",
    "ledger_transfer_export": "export_chips",
    "tables_table_stop": "stop_table",
    "gatherings_gathering_schedule": "manage_gathering",
    "gatherings_gathering_edit": "manage_gathering",
    "gatherings_gathering_end": "manage_gathering",
    "gatherings_gathering_host": "manage_gathering",
    **{f"accounts_user_{each}": "moderate" for each in ("mute", "unmute", "rename", "offboards", "onboards")},
    "accounts_case_dismiss": "moderate",
    "plumbing_siteinfo_details": "change_siteinfo",
    "plumbing_siteinfo_announce": "change_siteinfo",
    "accounts_user_role": "superuser",
}
EVERY_FIELD = {"amount": "5", "reason": "why", "key": uuid4(), "group": "Managers", "post": "yes", "balance": "1"}
EVERY_FIELD |= {"hours": "1", "name": "Mine", "announcement": "Mine", "minutes": "15"}


def patterns(among):
    for each in among:
        yield from patterns(each.url_patterns) if isinstance(each, URLResolver) else [each]


@pytest.fixture
def urls(world):
    """Each URL by name, taken from the site itself so that a new one cannot be missed."""
    table_id, users = world.table(stake=100)
    adjustment = actions.adjust(new_player(), users[0], amount=5, reason="why", key=uuid4())
    reports.of_player(users[1], users[0], Case.Kind.NAME)
    rows = {
        "accounts_case": Case.objects.get().pk,
        "accounts_user": users[0].pk,
        "gatherings_gathering": Evening(world, 2).id,
        "ledger_transfer": adjustment.pk,
        "tables_table": table_id,
        "tienlen_site_auditrun": audit.run_and_keep().pk,
        "app": "accounts",
    }
    return {
        each.name: reverse(
            f"admin:{each.name}", args=[rows[each.name.rpartition("_")[0]]] if each.pattern.regex.groups else []
        )
        for each in patterns(site.get_urls())
    }


def everything_that_staff_can_change():
    return [
        list(User.objects.order_by("pk").values_list("is_active", "is_staff", "is_superuser", "groups")),
        list(User.objects.order_by("pk").values_list("username", "muted_until", "off_boards")),
        list(Case.objects.values()),
        list(SiteInfo.objects.values()),
        list(Account.objects.order_by("pk").values()),
        list(Transfer.objects.order_by("pk").values()),
        list(Table.objects.values()),
        list(Gathering.objects.values()),
        StaffAction.objects.count(),
    ]


def refused(client, urls):
    return {name for name, url in urls.items() if client.get(url).status_code == 403}


def test_the_pages_pass_djangos_checks():
    assert site.is_registered(User)
    assert site.check(None) == []


def test_strangers_and_guests_are_sent_to_allauth(urls, signed_in):
    clients = Client(), signed_in(create_guest())
    before = everything_that_staff_can_change()
    for client in clients:
        for url in urls.values():
            for response in client.get(url), client.post(url, EVERY_FIELD):
                assert response.url.startswith("/accounts/login/?next=/admin/"), url
    assert everything_that_staff_can_change() == before


def test_a_player_is_refused_everywhere_even_with_every_permission(urls, signed_in):
    player = signed_in(new_player())
    player.user.user_permissions.set(Permission.objects.all())
    before = everything_that_staff_can_change()
    for url in urls.values():
        assert (player.get(url).status_code, player.post(url, EVERY_FIELD).status_code) == (403, 403), url
    assert everything_that_staff_can_change() == before


def test_support_reads_every_page_and_changes_nothing(urls, support):
    del urls["logout"]
    before = everything_that_staff_can_change()
    for name, url in urls.items():
        page = support.get(url, follow=True)
        assert page.status_code == (403 if name in NEEDS else 200), url
        assert name in NEEDS or not [action for action in NEEDS if urls[action] in page.text], url
        support.post(url, EVERY_FIELD)
    assert everything_that_staff_can_change() == before


def test_a_manager_does_all_but_give_roles(urls, manager, superuser):
    assert refused(manager, urls) == {"accounts_user_role"}
    assert refused(superuser, urls) == set()


@pytest.mark.parametrize("codename", sorted(set(NEEDS.values()) - {"superuser"}))
def test_each_action_has_a_permission_of_its_own(urls, support, codename):
    support.user.user_permissions.add(Permission.objects.get(codename=codename))
    guarded = {name: urls[name] for name in NEEDS}
    assert refused(support, guarded) == {name for name, needed in NEEDS.items() if needed != codename}


def test_staff_in_no_group_see_no_figures(urls, signed_in):
    staff = signed_in(new_player(is_staff=True))
    assert set(urls) - refused(staff, urls) == {"index", "login", "logout", "search", "app_list"}
    assert "In wallets" not in staff.get("/admin/").text


def test_not_even_a_superuser_can_add_edit_or_delete(urls, superuser):
    before = everything_that_staff_can_change()
    for name, url in urls.items():
        if name.endswith(("_change", "_changelist")):
            assert superuser.post(url, EVERY_FIELD | {"action": "delete_selected"}).status_code == 405
            for other in "add/", "delete/", "history/":
                assert superuser.post(url.removesuffix("change/") + other, EVERY_FIELD).status_code == 404
    for url in "auth/group/", "account/emailaddress/", "ledger/account/", "password_change/done/", "r/1/1/":
        assert superuser.get(f"/admin/{url}").status_code == 404
    assert everything_that_staff_can_change() == before


def test_actions_need_the_csrf_token(urls, superuser):
    superuser.handler.enforce_csrf_checks = True
    assert {superuser.post(urls[name], EVERY_FIELD).status_code for name in NEEDS} == {403}


def test_no_page_shows_a_live_hand_a_secret_or_a_password_hash(urls, superuser, world):
    table_id = Table.objects.get().pk
    state = world.play(table_id, until=lambda state: state.deal_number == 2 and state.deal.top)
    pages = "".join(superuser.get(url).text for name, url in urls.items() if not name.endswith("_export"))
    assert state.shuffle.secret.hex() not in pages
    assert state.next_secret.hex() not in pages
    assert "next_secret" not in pages
    assert "md5$" not in pages

    live_part, finished_part = superuser.get(urls["tables_table_change"]).text.split("Finished deals")
    assert re.findall('<span class="cards">.*</span>', live_part) == [cards(names_of(state.deal.top.cards))]
    assert re.findall(r"Deal (\d):", finished_part) == ["1"]
    assert not any(cards(names_of(hand)) in pages for hand in state.deal.dealt)

    actions.stop_table(superuser.user, table_id, reason="why")
    stopped = superuser.get(urls["tables_table_change"]).text
    assert 'class="card"' not in stopped.split("Finished deals")[0]
    assert not any(cards(names_of(hand)) in stopped for hand in store.read(table_id).deal.dealt)


@pytest.mark.parametrize(
    ("page", "parameter"),
    [
        ("tables_table", "state__contains"),
        ("accounts_user", "password__startswith"),
        ("accounts_user", "seats__table__state__regex"),
        ("ledger_transfer", "target__user__password__gt"),
        ("tienlen_site_staffaction", "staff__password"),
    ],
)
def test_a_lookup_in_the_address_filters_nothing(urls, superuser, page, parameter):
    url = urls[f"{page}_changelist"]
    plain, probed = superuser.get(url), superuser.get(url, {parameter: "zzzz"})
    assert list(probed.context["cl"].result_list) == list(plain.context["cl"].result_list) != []


def test_signing_out_leads_to_the_lobby(support):
    assert support.post("/admin/logout/").url == "/"
    assert support.get("/admin/").status_code == 302


def test_only_the_dashboard_may_eval(support):
    assert "'unsafe-eval'" in support.get("/admin/")["Content-Security-Policy"]
    assert "unsafe" not in support.get("/")["Content-Security-Policy"]


def test_the_dashboard_is_in_its_readers_language(support):
    for language in "vi", "en":
        assert f'<html lang="{language}"' in support.get("/admin/", headers={"Accept-Language": language}).text


@pytest.mark.both_databases
def test_migrate_makes_the_groups(db):
    Group.objects.all().delete()
    call_command("migrate", verbosity=0)
    reading, managing = (
        set(Group.objects.get(name=name).permissions.values_list("codename", flat=True))
        for name in ("Support", "Managers")
    )
    assert {codename.split("_")[0] for codename in reading} == {"view"}
    assert managing >= reading | {"adjust_balance", "suspend_user", "export_chips", "stop_table"}
