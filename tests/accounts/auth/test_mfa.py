"""Two-step sign-in for staff."""

import re
import time

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.management import call_command
from django.test import Client

from accounts.services import create_guest
from tables import selectors
from tests.support.forms import name_of, sign_in, signed_in
from tests.support.site import PASSWORD
from tests.support.world import new_player

pytestmark = pytest.mark.django_db(transaction=True)
ACTIVATE, CODE = "/accounts/2fa/totp/activate/", "/accounts/2fa/authenticate/"


def code_of(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def turn_on(client):
    client.post(client.get(ACTIVATE).url, {"password": PASSWORD})
    secret = re.search('id="totp-key">(\\w+)', client.get(ACTIVATE).text)[1]
    return secret, re.findall(r"<code>(\d+)", client.post(ACTIVATE, {"code": code_of(secret)}, follow=True).text)


@pytest.fixture
def staff():
    user = new_player(is_staff=True, is_superuser=True)
    EmailAddress.objects.create(user=user, email="staff@example.org", verified=True)
    sign_in(client := Client(), user.username)
    client.user = user
    return client


def test_a_setting_requires_it_and_no_earlier_sign_in_gets_round_it(staff, settings):
    earlier = signed_in(staff.user)
    assert staff.get("/admin/").status_code == 200
    settings.TIENLEN_STAFF_MFA = True
    assert staff.get("/admin/accounts/user/").url.startswith(ACTIVATE)
    secret, _ = turn_on(staff)
    assert staff.get("/admin/").status_code == 200
    earlier.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert earlier.get("/accounts/2fa/recovery-codes/").url.startswith("/accounts/2fa/reauthenticate/")
    asked = earlier.get("/admin/accounts/user/").url
    assert asked.startswith("/accounts/2fa/reauthenticate/")
    assert earlier.post(asked, {"code": code_of(secret)}).url == "/admin/accounts/user/"
    assert earlier.get("/admin/accounts/user/").status_code == 200
    assert signed_in(new_player()).get(ACTIVATE).status_code == 403


def test_a_password_alone_signs_nobody_in_and_a_recovery_code_works_once(staff):
    _, [recovery, *_] = turn_on(staff)
    for works in (True, False):
        client = Client()
        assert sign_in(client, staff.user.username).url == CODE
        assert (name_of(client), client.get("/admin/").status_code) == (None, 302)
        client.post(CODE, {"code": recovery})
        assert (client.get("/admin/").status_code == 200) == works
    call_command("reset_mfa", staff.user.username.upper())
    assert sign_in(Client(), staff.user.username).url == "/"


def test_a_seated_guest_brings_their_seat_through_the_second_step(staff, world):
    secret, _ = turn_on(staff)
    table_id, [guest] = world.table([create_guest()], bots="easy")
    sign_in(client := signed_in(guest), staff.user.username)
    assert "authenticator app" in client.get(CODE).text
    client.post(CODE, {"code": code_of(secret)})
    assert (name_of(client), selectors.table_of(staff.user.pk)) == (staff.user.username, table_id)


def test_staff_with_no_password_are_asked_to_set_one_first(staff):
    staff.user.set_unusable_password()
    staff.user.save()
    assert signed_in(staff.user).get(ACTIVATE).url.startswith("/accounts/password/set/")
