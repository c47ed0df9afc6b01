import re

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.core.cache import cache
from django.test import Client

from accounts.mail import addresses
from accounts.models import OutgoingMail, User
from accounts.services import create_guest
from tables import selectors
from tests.support.forms import can_sign_in, name_of, sign_in, sign_up, signed_in, words
from tests.support.mail import link_in
from tests.support.site import PASSWORD
from tests.support.world import new_player

pytestmark = pytest.mark.usefixtures("world")

OWN, STRANGER, TABLE = "duc@example.org", "stranger@example.test", "/tables/abcdefghjk/"
NEW_PASSWORD = {"password1": "doi heo do", "password2": "doi heo do"}


def change(client, email, password=PASSWORD, page="/accounts/email/"):
    return client.post(page, {"email": email, "password": password, "action_add": ""}, follow=True)


def to(address, mailoutbox):
    return [mail for mail in mailoutbox if mail.to == [address]]


@pytest.fixture
def confirmed(client, mailoutbox):
    sign_up(client)
    client.post(link_in(mailoutbox[0].body))
    return client


@pytest.fixture
def must_confirm(settings):
    settings.TIENLEN_CONFIRM_EMAIL = True


def test_whoever_holds_a_pending_address_can_neither_reset_the_password_nor_confirm_it(confirmed, mailoutbox):
    change(confirmed, STRANGER)
    stranger = Client()
    stranger.post("/accounts/password/reset/", {"email": STRANGER})
    [only] = to(STRANGER, mailoutbox)
    assert "confirm" in only.subject.lower()
    assert "password" in stranger.post(link_in(only.body)).context["form"].errors
    assert User.objects.get().email == OWN
    stranger.post("/accounts/password/reset/", {"email": OWN})
    assert "Reset your password" in mailoutbox[-1].subject


def test_changing_the_address_asks_for_the_password(confirmed, mailoutbox):
    for wrong in ("", "wrong"):
        assert "password" in change(confirmed, STRANGER, wrong).context["form"].errors
    assert (to(STRANGER, mailoutbox), User.objects.get().emailaddress_set.count()) == ([], 1)


def test_the_old_address_hears_of_a_change_when_it_is_asked_for_and_when_it_is_made(confirmed, mailoutbox):
    change(confirmed, "new@example.org")
    confirmed.post(link_in(to("new@example.org", mailoutbox)[0].body))
    asked, made = to(OWN, mailoutbox)[1:]
    assert ("asked to change" in asked.body, "is now new@example.org" in made.body) == (True, True)


def test_an_unproven_old_address_hears_too_but_not_the_new_one(client, mailoutbox):
    sign_up(client)
    change(client, "new@example.org")
    notice = to(OWN, mailoutbox)[-1].body
    assert ("no longer uses this address" in notice, "new@" in notice) == (True, False)


def test_the_address_hears_of_a_changed_or_reset_password(confirmed, mailoutbox):
    confirmed.post("/accounts/password/change/", {"oldpassword": PASSWORD} | NEW_PASSWORD)
    other = Client()
    other.post("/accounts/password/reset/", {"email": OWN})
    other.post(other.get(link_in(mailoutbox[-1].body)).url, NEW_PASSWORD)
    assert ["has just been changed" in mail.body for mail in to(OWN, mailoutbox)] == [False, True, False, True]
    assert all(mail.body.startswith("Hello Đức,") for mail in mailoutbox)


@pytest.mark.parametrize("how", ["at sign-up", "by a change", "by createsuperuser"])
def test_whoever_owns_a_mistyped_address_gets_nothing(client, mailoutbox, how):
    if how == "by createsuperuser":
        User.objects.create_superuser("Đức", STRANGER, PASSWORD)
        signed_in(User.objects.get()).post("/accounts/email/", {"action_send": ""})
    else:
        sign_up(client, email=STRANGER if how == "at sign-up" else OWN)
        change(client, STRANGER)
    stranger = signed_in(own := new_player())
    link = link_in(to(STRANGER, mailoutbox)[0].body)
    for guess in ("", "a guess"):
        assert stranger.post(link, {"password": guess}).status_code == 200
    stranger.post("/accounts/password/reset/", {"email": STRANGER})
    assert (len(to(STRANGER, mailoutbox)), addresses.owner_of(STRANGER)) == (1, None)
    assert name_of(stranger) == own.username


def test_the_password_confirms_in_another_browser_and_guesses_there_are_limited(client, mailoutbox):
    sign_up(client, next=TABLE)
    other, link = Client(), link_in(mailoutbox[0].body)
    for _ in range(5):
        assert "not the account&#x27;s password" in other.post(link, {"password": "a guess"}).text
    assert "Too many failed" in other.post(link, {"password": PASSWORD}).text
    cache.clear()
    assert (other.post(link, {"password": PASSWORD}).url, name_of(other)) == (TABLE, "Đức")
    assert addresses.owner_of(OWN).username == "Đức"
    assert "already used" in other.post(link).text


@pytest.mark.both_databases
@pytest.mark.parametrize("required", [False, True])
def test_someone_elses_typo_does_not_block_the_owner(client, mailoutbox, settings, required):
    settings.TIENLEN_CONFIRM_EMAIL = required
    sign_up(clumsy := Client(), "Minh", OWN, "another password")
    assert sign_up(client).status_code == 302
    client.post(link_in(mailoutbox[1].body))
    assert (addresses.owner_of(OWN).username, can_sign_in(OWN)) == ("Đức", True)
    assert "Another account has confirmed" in clumsy.post(link_in(mailoutbox[0].body)).text


@pytest.mark.parametrize("required", [False, True])
def test_signing_up_or_changing_to_an_address_in_use_looks_like_any_other(mailoutbox, settings, required):
    settings.TIENLEN_CONFIRM_EMAIL = required
    page, seen = "/accounts/confirm-email/" if required else "/accounts/email/", []
    for name, first, second in [("An", new_player().email, new_player().email), ("Bo", OWN, STRANGER)]:
        client = Client()
        said = words(client.get(sign_up(client, name, first).url))
        said += str(can_sign_in(first)) + words(change(client, second, page=page))
        seen.append(re.sub(rf"\S+@\S+|\b{name}\b", "", said))
    assert seen[0] == seen[1]
    assert "It stays with the account that has confirmed it" in mailoutbox[0].body


@pytest.mark.both_databases
def test_a_link_from_before_a_restore_is_not_that_of_whoever_gets_its_ids(mailoutbox):
    sign_up(x := Client(), "Xuân", "x@example.org")
    link, old_user, old_row = link_in(mailoutbox[0].body), User.objects.get(), EmailAddress.objects.get()
    x.post(link)
    x.post("/accounts/password/reset/", {"email": "x@example.org"})
    reset = link_in(mailoutbox[1].body)
    EmailAddress.objects.all().delete()
    User.objects.update(username="Yến", email="y@example.org", password=make_password(PASSWORD))
    EmailAddress.objects.create(pk=old_row.pk, user=old_user, email="y@example.org", primary=True)
    for each in (link, reset):
        page = Client().post(each, {"password": PASSWORD}, follow=True).text
        assert ("already used" in page, "y@example.org" in page) == (True, False)


def test_the_lobby_and_profile_say_what_is_at_risk_and_one_tap_sends_the_link_again(client, mailoutbox):
    sign_up(client)
    cache.clear()
    for page in ("/", "/me/"):
        assert f"Confirm {OWN} by the link" in words(client.get(page))
    assert client.post("/accounts/email/", {"action_send": "", "back": "/me/"}).url == "/me/"
    client.post(link_in(mailoutbox[1].body))
    assert "forgotten password" not in client.get("/").text
    assert "never confirmed gets no link" in client.get("/accounts/password/reset/done/").text


def test_a_change_can_be_cancelled(confirmed):
    change(confirmed, STRANGER)
    assert STRANGER not in confirmed.post("/accounts/email/", {"action_remove": ""}, follow=True).text.split("<h1>")[1]


def test_asking_for_the_link_again_too_soon_says_so(client, mailoutbox):
    sign_up(client)
    page = client.post("/accounts/email/", {"action_send": ""}, follow=True)
    assert ("a moment ago" in page.text, len(mailoutbox)) == (True, 1)


@pytest.mark.usefixtures("must_confirm")
@pytest.mark.parametrize("later", [False, True], ids=["at once", "after signing in elsewhere"])
def test_a_mistyped_address_is_corrected_before_it_is_confirmed(client, mailoutbox, later):
    page = sign_up(client, email="duc@exampel.org", next=TABLE).url
    if later:
        client = Client()
        page = sign_in(client, "Đức", next=TABLE).url
    assert "duc@exampel.org" in client.get(page).text
    assert "not your password" in change(client, OWN, "wrong", page).text
    change(client, OWN, page=page)
    assert client.post(link_in(to(OWN, mailoutbox)[0].body)).url == TABLE
    assert (name_of(client), User.objects.get().email) == ("Đức", OWN)


@pytest.mark.usefixtures("must_confirm")
def test_whoever_goes_back_to_sign_up_again_is_led_to_the_correction(client):
    sign_up(client, email="duc@exampel.org")
    again = sign_up(client).text
    assert "You have signed up as Đức." in again
    assert 'href="/accounts/confirm-email/">Wrong address?' in again
    assert "Wrong address?" not in sign_up(Client()).text


@pytest.mark.usefixtures("must_confirm")
def test_confirming_leads_a_former_guest_to_the_chosen_table(mailoutbox):
    client = signed_in(create_guest())
    client.get(sign_up(client, next=TABLE).url)
    assert (client.post(link_in(mailoutbox[0].body)).url, name_of(client)) == (TABLE, "Đức")


@pytest.mark.usefixtures("must_confirm")
def test_a_guest_who_confirms_is_led_there_through_signing_in(client, mailoutbox):
    sign_up(client, next=TABLE)
    page = signed_in(create_guest()).post(link_in(mailoutbox[0].body), {"password": PASSWORD}, follow=True)
    assert page.context["redirect_field_value"] == TABLE


@pytest.mark.usefixtures("must_confirm")
def test_a_superuser_is_not_kept_out_by_an_unconfirmed_address(client):
    User.objects.create_superuser("Đức", OWN, PASSWORD)
    sign_in(client, OWN)
    assert name_of(client) == "Đức"


def test_a_reset_keeps_a_guests_seat_and_the_way_back(world, mailoutbox):
    user = new_player("Đức")
    table_id, [guest] = world.table(1, bots="easy")
    client = signed_in(guest)
    client.post(f"/accounts/password/reset/?next={TABLE}", {"email": user.email})
    done = client.post(client.get(link_in(mailoutbox[0].body)).url, NEW_PASSWORD, follow=True)
    assert 'class="button primary" href="/accounts/login/?next=%2Ftables%2Fabcdefghjk%2F"' in done.text
    sign_in(client, "Đức", "doi heo do")
    assert (selectors.table_of(user.pk), can_sign_in("Đức")) == (table_id, False)


def test_without_a_mail_server_the_pages_say_so_and_promise_nothing(client, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    assert not re.search("on its way|Send the link", client.get(sign_up(client).url).text)
    for page in ("email/", "password/reset/", "password/reset/done/", "confirm-email/"):
        assert "This site has no mail server" in words(client.get(f"/accounts/{page}"))
    assert not OutgoingMail.objects.exists()
    assert "to its log" not in client.get("/privacy/").text


def test_where_mail_goes_to_the_log_the_pages_say_so(client, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    for page in (sign_up(client).url, "/accounts/password/reset/done/", "/privacy/"):
        text = client.get(page).text
        assert ("to its log" in text, "on its way" in text) == (True, False)
