import re
import unicodedata
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.auth import signins
from accounts.auth.sessions import SessionStore
from accounts.mail import addresses, outbox
from accounts.models import User
from accounts.services import create_guest, expire_guests
from tables import selectors, services
from tables.storage import store
from tests.support import forms
from tests.support.programs import free_port
from tests.support.site import PASSWORD
from tests.support.world import new_player

pytestmark = pytest.mark.usefixtures("world")


def sign_up(client, name="Đức", email="Duc@Example.org", **fields):
    form = {"username": name, "email": email, "password1": PASSWORD, "password2": PASSWORD}
    return client.post("/accounts/signup/", form | fields)


def sign_in(login, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": login, "password": password})
    return client.get("/api/me/").json()["name"]


def link_in(mail):
    return re.search(r"http://testserver(\S+)", mail.body)[1]


def test_signing_up_signs_in_at_once_with_10000_chips(client):
    sign_up(client, unicodedata.normalize("NFD", "  Nguyễn   Thị Hường Nga "))
    me = client.get("/api/me/").json()
    assert (me["name"], me["guest"], me["balance"]) == ("Nguyễn Thị Hường Nga", False, 10_000)
    [line] = client.get("/api/me/statement/").json()["items"]
    assert (line["kind"], line["amount"], line["balance"], line["table"]) == ("welcome", 10_000, 10_000, None)


@pytest.mark.both_databases
def test_a_sign_in_is_noted_as_django_notes_it(client):
    sign_up(client)
    User.objects.update(last_login=None)
    before = timezone.now()
    sign_in("Đức")
    assert before <= User.objects.get().last_login <= timezone.now()


@pytest.mark.parametrize("added", [[], ["later"]])
def test_a_new_session_keeps_what_was_put_in_it_before_and_after_it_was_stored(added):
    session = SessionStore()
    session["notes"] = ["first"]
    session.save()
    session["notes"] += added
    session.save()
    assert SessionStore(session.session_key)["notes"] == ["first", *added]


@pytest.mark.both_databases
@pytest.mark.parametrize("typed", ["đức", " ĐỨC ", unicodedata.normalize("NFD", "Đức")])
def test_a_name_however_typed_reaches_its_account_and_cannot_be_taken_again(client, typed):
    sign_up(client)
    assert sign_in(typed) == sign_in(" DUC@example.ORG ") == "Đức"
    assert "That name is taken" in sign_up(Client(), typed, "other@example.org").text


def test_a_refused_sign_up_keeps_what_was_typed_as_text(client):
    page = sign_up(client, '"><script>x').text
    assert "&quot;&gt;&lt;script&gt;x" in page
    assert "Duc@Example.org" in page
    assert not User.objects.exists()


def test_a_guest_who_signs_up_keeps_their_seat_and_history_and_returns_to_the_table(world, client):
    guest = create_guest()
    world.play(world.table([guest], bots="easy")[0])
    table_id, _ = world.table([guest], bots="easy")
    hand = store.read(table_id).deal.hands[0]
    client.force_login(guest)
    assert sign_up(client, next=f"/tables/{table_id}/").url == f"/tables/{table_id}/"
    view = client.get(f"/api/tables/{table_id}/").json()
    assert (view["you"]["seat"], view["seats"][0]["name"], store.read(table_id).deal.hands[0]) == (0, "Đức", hand)
    assert selectors.totals(User.objects.get(username="Đức"))["sessions"] == 1


@pytest.mark.parametrize("page", ["email", "password/set", "password/change"])
def test_a_guest_cannot_become_an_account_by_a_side_door(client, page):
    client.force_login(create_guest())
    assert client.post(f"/accounts/{page}/").url.startswith("/accounts/login/")


def test_where_confirmation_is_required_a_guest_first_leaves_their_table(world, client, settings, mailoutbox):
    settings.TIENLEN_CONFIRM_EMAIL = True
    table_id, [guest] = world.table(1)
    client.force_login(guest)
    assert "Finish or leave your table first" in sign_up(client).text
    services.leave(guest, table_id)
    assert sign_up(client).url == "/accounts/confirm-email/"
    assert sign_in("Đức") is None
    assert client.get(link_in(mailoutbox[0])).status_code == 200
    client.post(link_in(mailoutbox[0]))
    assert sign_in("Đức") == "Đức"


def test_a_password_is_reset_by_mail(client, mailoutbox):
    user = new_player()
    client.post("/accounts/password/reset/", {"email": user.email.upper()})
    form_url = client.get(link_in(mailoutbox[0])).url
    assert "Choose a new password" in client.get(form_url).text
    client.post(form_url, {"password1": "doi heo do", "password2": "doi heo do"})
    assert (sign_in(user.username), sign_in(user.username, "doi heo do")) == (None, user.username)


def test_an_email_address_changes_once_the_new_one_is_confirmed(client, mailoutbox):
    sign_up(client)
    client.post(link_in(mailoutbox[0]))
    client.post("/accounts/email/", {"email": "new@example.org", "password": PASSWORD, "action_add": ""})
    assert "Not confirmed yet" in client.get("/accounts/email/").text
    assert User.objects.get().email == "duc@example.org"
    client.post(link_in(mailoutbox[1]))
    assert (User.objects.get().email, sign_in("new@example.org")) == ("new@example.org", "Đức")


def test_an_address_that_was_never_confirmed_is_replaced_at_once(client):
    sign_up(client)
    client.post("/accounts/email/", {"email": "New@example.org", "password": PASSWORD, "action_add": ""})
    assert User.objects.get(search_text__contains="new@example.org").email == "new@example.org"
    assert (sign_in("duc@example.org"), sign_in("new@example.org")) == (None, "Đức")


def test_an_address_that_waits_to_be_confirmed_wins_no_more_guesses(client, mailoutbox):
    sign_up(client)
    client.post(link_in(mailoutbox[0]))
    client.post("/accounts/email/", {"email": "new@example.org", "password": PASSWORD, "action_add": ""})
    for _ in range(5):
        sign_in("Đức", "wrong")
    assert sign_in("new@example.org") is None


@pytest.mark.parametrize("odd", ["//[", "http://[x", "//a\u2100b"])
def test_a_next_address_that_is_no_url_is_ignored(client, odd):
    for page in ("login", "signup", "password/reset"):
        assert client.get(f"/accounts/{page}/", {"next": odd}).status_code == 200
    assert client.post("/language/", {"language": "vi", "next": odd}).url == "/"
    assert sign_up(client, next=odd).url == "/"


def test_a_mail_server_that_is_down_does_not_break_sign_up(client, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert sign_up(client).status_code == 302
    outbox.send_due()
    assert "could not be sent" in client.get("/").text
    assert "EMAIL_URL" in caplog.text


def test_guessing_is_limited_however_the_name_is_respelled(client):
    sign_up(client)
    for typed in ("Đức", "đức", "ĐỨC", unicodedata.normalize("NFD", "Đức"), "Ðức"):
        sign_in(typed, "wrong")
    assert sign_in("Đức") is None


def test_sign_ups_from_one_address_are_limited(client):
    assert [sign_up(client, "x").status_code for _ in range(101)] == [200] * 100 + [429]
    assert sign_up(client, "x")["Retry-After"] == "60"


@pytest.mark.parametrize("count", [30_000, 1_001])
@pytest.mark.parametrize(
    ("path", "field"),
    [
        *(("/accounts/login/", field) for field in ("login", "password")),
        *(("/accounts/signup/", field) for field in ("username", "email", "password1")),
        ("/accounts/password/reset/", "email"),
    ],
)
def test_no_long_text_is_normalised(client, monkeypatch, path, field, count):
    normalize, lengths = unicodedata.normalize, [0]
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    usual = {"login": "Lan", "username": "Lan", "email": "lan@example.org"}
    form = usual | dict.fromkeys(("password", "password1", "password2"), "ba bich di truoc")
    page = client.post(path, form | {field: "a" + "\u0301\u0323" * (count // 2)})
    assert (bool(page.context["form"].errors), max(lengths) <= 1_000) == (True, True)


def test_signing_in_by_an_address_that_another_account_owns_costs_its_owner_nothing():
    owner = new_player()
    forms.sign_up(Client(), "Nam", owner.email, "another password")
    assert [sign_in(owner.email, "another password") for _ in range(7)] == ["Nam"] * 7
    assert sign_in(owner.username) == owner.username


@pytest.mark.both_databases
def test_unused_guests_expire_and_their_tables_stay_whole(world):
    table_id, [old] = world.table(1, bots="easy")
    world.play(table_id)
    recent, player = create_guest(), new_player()
    User.objects.exclude(pk=recent.pk).update(last_seen=timezone.now() - timedelta(days=31))
    expire_guests()
    assert set(User.objects.all()) == {recent, player}
    assert old.username in Client().get(f"/tables/{table_id}/deals/").text


def test_a_visit_keeps_a_guest_alive(client):
    client.force_login(create_guest())
    User.objects.update(last_seen=timezone.now() - timedelta(days=31))
    assert "sessionid" in client.get("/rules/").cookies
    expire_guests()
    assert User.objects.exists()


@pytest.mark.both_databases
def test_deactivation_ends_a_sign_in(client):
    client.force_login(new_player())
    held = signins.find(client.session.session_key)
    assert signins.ended([held]) == set()
    User.objects.update(is_active=False)
    assert signins.ended([held]) == {held}


def test_guesses_by_name_by_address_and_through_another_port_are_counted_together(client):
    sign_up(client)
    for port, typed in enumerate(["Đức", "duc@example.org", "duc@ｅxample.org", "DUC@example.org", "đức"], 8001):
        Client().post("/accounts/login/", {"login": typed, "password": "wrong"}, headers={"Host": f"localhost:{port}"})
    assert sign_in("Đức") is None


@pytest.mark.both_databases
def test_an_address_wider_than_its_column_and_a_nul_in_the_cookie_are_no_crash(client):
    assert "254" in sign_up(client, email="x" * 280 + "@example.org").text
    assert Client().get("/api/me/", headers={"Cookie": r'sessionid="\000aaaaaaaaaa"'}).json()["name"] is None


def test_anothers_address_cannot_be_made_ones_own(client):
    owner = new_player()
    sign_up(client)
    for action in ("action_add", "action_primary"):
        client.post("/accounts/email/", {"email": owner.email, "password": PASSWORD, action: ""})
    assert addresses.owner_of(owner.email) == owner
    assert sign_in(owner.email) == owner.username
