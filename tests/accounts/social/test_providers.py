"""Signing in through Google and Facebook, against a stand-in."""

from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from accounts.auth import programs
from accounts.forms import ResetPasswordKeyForm
from accounts.mail import addresses
from accounts.models import User
from accounts.moderation import sanctions
from accounts.services import create_guest
from ledger.models import Transfer
from tables import selectors
from tables.storage import store
from tests.support.forms import can_sign_in, name_of, sign_up, signed_in
from tests.support.provider import Provider
from tests.support.site import PASSWORD
from tests.support.world import new_player

pytestmark = pytest.mark.django_db
NAME_PAGE = "/accounts/3rdparty/signup/"


@pytest.fixture
def provider(monkeypatch):
    with Provider(monkeypatch) as server:
        yield server
        server.shutdown()


@pytest.mark.parametrize("site", ["google", "facebook"])
def test_a_guest_keeps_seat_and_history_and_gets_chips_once(provider, world, site):
    guest = create_guest()
    world.play(world.table([guest], bots="easy")[0])
    table_id, _ = world.table([guest], bots="easy")
    client, other_tab = signed_in(guest), Client()
    assert 'value="Trần Đức"' in provider.sign_in(client, site, next=f"/tables/{table_id}/").text
    provider.sign_in(other_tab, site)
    assert "token" not in client.session["socialaccount_sociallogin"]
    assert name_of(client) == guest.username
    assert client.post(NAME_PAGE, {"username": "Admin"}).status_code == 200
    assert client.post(NAME_PAGE, {"username": "Trần Đức"}).url == f"/tables/{table_id}/"
    assert other_tab.post(NAME_PAGE, {"username": "Another"}).status_code == 200
    provider.sign_in(later := Client(), site)
    assert name_of(client) == name_of(later) == store.read(table_id).player(0).name == "Trần Đức"
    assert (Transfer.objects.count(), User.objects.count(), selectors.totals(guest)["sessions"]) == (1, 1, 1)
    assert SocialAccount.objects.get().extra_data == {}
    assert User.objects.get().email == ("duc@example.org" if site == "google" else "")


def test_a_seated_guest_who_has_an_account_brings_the_seat_to_it(provider, world):
    account = new_player()
    SocialAccount.objects.create(user=account, provider="google", uid="1")
    table_id, [guest] = world.table(1, bots="easy")
    provider.sign_in(client := signed_in(guest), process="connect")
    assert (name_of(client), selectors.table_of(account.pk)) == (account.username, table_id)


@pytest.mark.parametrize("proven_here", [True, False])
@pytest.mark.parametrize(("site", "proven_there"), [("google", True), ("google", False), ("facebook", False)])
def test_only_an_address_proven_on_both_sides_joins_two_accounts(provider, client, site, proven_there, proven_here):
    sign_up(Client(), "Chủ Nhà", "duc@example.org")
    EmailAddress.objects.update(verified=proven_here)
    page = provider.sign_in(client, site, email="DUC@example.org", proven=proven_there)
    if proven_here and proven_there:
        assert name_of(client) == "Chủ Nhà"
    else:
        assert ("An account here has your email address" in page.text) == proven_there
        client.post(NAME_PAGE, {"username": "Người Lạ"})
        kept = "duc@example.org" if proven_there else ""
        assert (name_of(client), User.objects.named("Người Lạ").get().email) == ("Người Lạ", kept)
    assert can_sign_in("duc@example.org")


@pytest.mark.parametrize(("email", "joins"), [("duc@example.org", False), ("Duc@Gmail.com", True)])
def test_google_proves_only_an_address_that_it_hosts(provider, client, email, joins):
    user = new_player(is_staff=True, is_superuser=True)
    addresses.confirm(EmailAddress.objects.create(user=user, email=email.lower()))
    page = provider.sign_in(client, email=email, hosted=False)
    assert (name_of(client) == user.username, "An account here" in page.text) == (joins, False)


def test_google_stays_disconnected(provider, client):
    user = new_player()
    provider.sign_in(client, email=user.email)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    client.post("/accounts/3rdparty/", {"account": SocialAccount.objects.get().pk})
    provider.sign_in(later := Client(), email=user.email)
    assert (name_of(later), SocialAccount.objects.count()) == (None, 0)


@pytest.mark.parametrize("app", ["Zalo android/12100685", "[FB_IAB/Orca-Android;FBAV/490.0]", "[FBAN/MessengerForiOS]"])
def test_in_a_chat_apps_web_view_google_gives_way_to_advice(client, app):
    page = client.get("/accounts/login/", headers={"User-Agent": f"Mozilla/5.0 Mobile {app}"}).text
    assert ["Open in browser" in page, "with Google" in page, "with Facebook" in page] == [True, False, True]


def test_facebook_is_asked_only_for_what_is_kept_and_has_a_page_on_deleting_it(provider, client):
    provider.sign_in(client, "facebook")
    assert parse_qs(urlsplit(provider.asked[-1]).query)["fields"] == ["id,name"]
    assert "/me/delete/" in Client().get("/privacy/deletion/").text


def test_a_player_adds_a_way_in_and_one_with_no_password_can_delete_their_account(provider, client):
    player = signed_in(user := new_player())
    provider.sign_in(player, "facebook", process="connect")
    assert not SocialAccount.objects.exists()
    assert "has been connected" in player.post("/accounts/reauthenticate/", {"password": PASSWORD}, follow=True).text
    assert SocialAccount.objects.get().user == user
    provider.sign_in(client, uid="2")
    client.post(NAME_PAGE, {"username": "Trần Đức"})
    assert client.post("/me/delete/").status_code == 302
    assert (SocialAccount.objects.count(), User.objects.filter(deleted_at__isnull=False).count()) == (1, 1)


def test_a_refusal_or_a_provider_that_is_down_costs_a_guest_nothing(provider):
    client = signed_in(guest := create_guest())
    page = client.get("/accounts/google/login/callback/", {"error": "access_denied", "state": "x"}, follow=True)
    assert "Nothing has changed here" in page.text
    provider.shutdown()
    provider.server_close()
    assert "Nothing has changed here" in provider.sign_in(client).text
    assert name_of(client) == guest.username


def test_a_guest_is_not_signed_in_at_the_cost_of_their_seat(provider, world):
    SocialAccount.objects.create(user=(account := new_player()), provider="google", uid="1")
    world.table([account], bots="easy")
    table_id, [guest] = world.table([create_guest()], bots="easy")
    client = signed_in(guest)
    assert "Leave the table first" in provider.sign_in(client).text
    assert (name_of(client), selectors.table_of(guest.pk)) == (guest.username, table_id)


@pytest.mark.parametrize("proven", [True, False])
def test_a_reset_leaves_the_other_ways_in_alone(proven):
    sign_up(Client(), "Chủ Nhà", "duc@example.org")
    EmailAddress.objects.update(verified=proven)
    SocialAccount.objects.create(user=(user := User.objects.get()), provider="google", uid="1")
    programs.create(user, "Máy Nhà")
    form = ResetPasswordKeyForm({"password1": "một mật khẩu khác", "password2": "một mật khẩu khác"}, user=user)
    assert form.is_valid()
    form.save()
    assert SocialAccount.objects.exists() == programs.working().exists() is True


def test_signing_up_undoes_neither_a_suspension_nor_a_forced_name(provider):
    client = signed_in(suspended := new_player())
    User.objects.filter(pk=suspended.pk).update(is_active=False)
    assert "Staff have suspended" in sign_up(client, "Người Mới", "new@example.org").text
    assert "Staff have suspended" in provider.sign_in(client).text
    assert User.objects.count() == 1
    guest = create_guest()
    guest.username = "Tên Xấu"
    sanctions.take_name(guest, "Rude")
    client = signed_in(guest)
    assert "That name is taken" in sign_up(client, "tên xấu", "new@example.org").text
    sign_up(client, "Tên Đẹp", "new@example.org")
    assert User.objects.named("Tên Đẹp").get().rename_reason == ""
