"""A form sent twice, by a browser that never saw the first answer."""

import copy
import re
from functools import partial

import pytest
from django.test import Client

from accounts.models import OutgoingMail, User
from accounts.services import create_guest
from tests.support.forms import name_of, sign_up
from tests.support.mail import link_in
from tests.support.racing import race
from tests.support.site import PASSWORD
from tests.support.world import new_player

NEW = {"password1": "doi heo do", "password2": "doi heo do"}
SIGN_UP = {"username": "Đức", "email": "duc@example.org"} | NEW


def taps(client, path, fields):
    """Two ways to send one showing of a form: by a twin whose answer is lost, and by the browser itself."""
    page = client.get(path, follow=True)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    twin = Client()
    twin.cookies = copy.deepcopy(client.cookies)
    return [
        partial(each.post, page.request["PATH_INFO"], fields | {"csrfmiddlewaretoken": token})
        for each in (twin, client)
    ]


def double_tap(client, path, fields):
    first, second = (tap() for tap in taps(client, path, fields))
    assert (second.status_code, second.url) == (302, first.url)


@pytest.mark.parametrize("guest", [False, True])
def test_signing_up(transactional_db, client, guest):
    if guest:
        client.force_login(create_guest())
    assert [answer.status_code for answer in race(*taps(client, "/accounts/signup/", SIGN_UP))] == [302, 302]
    assert (name_of(client), User.objects.count(), OutgoingMail.objects.count()) == ("Đức", 1, 1)


@pytest.mark.parametrize(
    ("path", "fields", "name"),
    [
        ("/accounts/password/change/", {"oldpassword": PASSWORD} | NEW, "Đức"),
        ("/accounts/email/", {"email": "new@example.org", "password": PASSWORD, "action_add": ""}, "Đức"),
        ("/me/delete/", {"password": PASSWORD}, None),
        ("/accounts/logout/", {}, None),
    ],
)
def test_an_accounts_own_forms(db, client, path, fields, name):
    client.force_login(new_player("Đức"))
    double_tap(client, path, fields)
    assert name_of(client) == name


def test_the_links_in_mail(db, client, mailoutbox):
    sign_up(client)
    double_tap(client, link_in(mailoutbox[0].body), {})
    double_tap(client, "/accounts/password/reset/", {"email": "duc@example.org"})
    assert len(mailoutbox) == 2
    double_tap(client, link_in(mailoutbox[1].body), NEW)


@pytest.mark.parametrize("cookies", ["none", "its own", "the same, from another site"])
def test_someone_else_who_sends_the_very_same_form_gets_nothing_of_the_first(db, client, cookies):
    twin, own = taps(client, "/accounts/signup/", SIGN_UP)
    own()
    other = Client(enforce_csrf_checks=True)
    if cookies == "its own":
        other.get("/")
    elif cookies != "none":
        other.cookies, other.defaults["HTTP_ORIGIN"] = twin.func.__self__.cookies, "http://elsewhere.example"
    assert (other.post(*own.args).status_code, name_of(other)) == (403, None)


def test_a_sign_in_form_left_open_in_another_tab_leads_on(db):
    client = Client(enforce_csrf_checks=True)
    _, stale = taps(client, "/accounts/login/", {"login": "Đức", "password": PASSWORD, "next": "/rules/"})
    taps(client, "/accounts/signup/", SIGN_UP)[1]()
    assert stale().url == "/rules/"
