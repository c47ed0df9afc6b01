import unicodedata

import pytest
from django.contrib.auth.hashers import make_password
from django.test import Client

from accounts.auth import signins
from accounts.models import User
from tests.support.forms import can_sign_in, name_of, sign_in, sign_up, signed_in
from tests.support.site import PASSWORD
from tests.support.world import new_player
from tienlen_site import settings as product

pytestmark = pytest.mark.django_db

COMPOSED = "mật-khẩu-của-tôi"
WAYS = {
    "composed": COMPOSED,
    "combining": unicodedata.normalize("NFD", COMPOSED),
    "tones apart": "mâ\u0323t-khâ\u0309u-cu\u0309a-tôi",
}


@pytest.mark.parametrize("chosen", WAYS)
def test_a_password_works_however_its_accents_are_typed(client, chosen):
    sign_up(client, password=WAYS[chosen], password2=COMPOSED)
    assert [can_sign_in("Đức", typed) for typed in (*WAYS.values(), "mat-khau-cua-toi")] == [True, True, True, False]


@pytest.mark.parametrize("typed", WAYS)
@pytest.mark.parametrize("stored", WAYS)
def test_a_password_that_was_stored_as_typed_still_works(stored, typed):
    new_player("Đức")
    User.objects.update(password=make_password(WAYS[stored]))
    assert can_sign_in("Đức", WAYS[typed])


def test_combining_accents_do_not_make_a_password_longer(client):
    assert "too short" in sign_up(client, password=unicodedata.normalize("NFD", "mậtkhẩu")).text


@pytest.mark.both_databases
def test_a_released_hash_is_upgraded_at_sign_in_and_signs_no_other_device_out(settings):
    settings.PASSWORD_HASHERS = product.PASSWORD_HASHERS
    new_player("Đức")
    User.objects.update(password=make_password(PASSWORD, hasher="pbkdf2_sha256"))
    phone, laptop = signed_in(User.objects.get()), Client()
    socket = signins.find(phone.session.session_key)
    sign_in(laptop, "Đức")
    assert User.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert (name_of(phone), name_of(laptop), signins.ended([socket])) == ("Đức", "Đức", set())

    form = {"oldpassword": PASSWORD, "password1": "doi heo do", "password2": "doi heo do"}
    laptop.post("/accounts/password/change/", form)
    assert (signins.ended([socket]), name_of(phone), name_of(laptop)) == ({socket}, None, "Đức")
