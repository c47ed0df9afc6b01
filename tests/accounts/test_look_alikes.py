import pytest
from django.core.management import call_command
from django.test import Client

from accounts.models import User
from tests.support.forms import can_sign_in, sign_up
from tests.support.site import PASSWORD
from tests.support.world import new_player

pytestmark = pytest.mark.django_db


@pytest.mark.both_databases
def test_a_name_that_reads_as_another_players_is_refused():
    new_player("Alan Ly")
    assert "too much like another player" in sign_up(Client(), "AIan Ly").text
    assert sign_up(Client(), "Alan Lý").status_code == 302


def test_existing_accounts_keep_their_names():
    for name in ("Alan Ly", "AIan Ly", "Admin"):
        new_player(name)
    assert all(map(can_sign_in, ("Alan Ly", "AIan Ly", "Admin")))


@pytest.mark.parametrize("name", ["Admin", "AIan Ly", "Bot"])
def test_createsuperuser_may_use_any(name, monkeypatch):
    new_player("Alan Ly")
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", interactive=False, username=name, email="boss@example.org")
    assert User.objects.get(is_superuser=True).username == name


@pytest.mark.parametrize("name", ["Trần Khắc H.", "Tran Khac H", "trần khắc h", "Lý Bo T."])
def test_a_name_and_an_initial_are_not_read_as_one_word(name):
    assert sign_up(Client(), name).status_code == 302
