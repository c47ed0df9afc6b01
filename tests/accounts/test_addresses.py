import pytest
from django.test import Client

from accounts.models import User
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
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"


def test_whoever_holds_a_pending_address_can_neither_reset_the_password_nor_confirm_it(confirmed, mailoutbox):
    change(confirmed, STRANGER)
    stranger = Client()
    stranger.post("/accounts/password/reset/", {"email": STRANGER})
    [only] = to(STRANGER, mailoutbox)
    assert "confirm" in only.subject.lower()
    assert stranger.post(link_in(only.body)).url.startswith("/accounts/login/?next=")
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


@pytest.mark.both_databases
def test_an_address_in_use_is_refused_and_the_old_one_kept(client):
    taken = new_player().email
    sign_up(client)
    assert "Another account has that email address" in change(client, taken.upper()).text
    assert list(User.objects.filter(username="Đức").values_list("email", "emailaddress__email")) == [(OWN, OWN)]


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
def test_confirming_in_another_browser_leads_there_through_signing_in(client, mailoutbox):
    sign_up(client, next=TABLE)
    other, link = Client(), link_in(mailoutbox[0].body)
    assert other.post(link, follow=True).context["redirect_field_value"] == TABLE
    assert "already used" in other.post(link).text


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
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert "on its way" not in client.get(sign_up(client).url).text
    for page in ("email/", "password/reset/", "password/reset/done/", "confirm-email/"):
        assert "This site has no mail server" in words(client.get(f"/accounts/{page}"))
