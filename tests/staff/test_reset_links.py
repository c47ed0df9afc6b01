import re

from django.test import Client

from staff.models import StaffAction
from tests.support.forms import can_sign_in
from tests.support.world import new_player


def make_link(staff, player):
    return staff.post(f"/admin/accounts/user/{player.pk}/reset-link/", {"reason": "asked at Tết"}, follow=True)


def test_a_manager_makes_a_link_that_resets_a_password_once_and_the_log_does_not_keep_it(manager, mailoutbox):
    player, client = new_player("Đức"), Client()
    link = re.search(r'class="secret">http://testserver([^<]+)', make_link(manager, player).text)[1]
    client.post(client.get(link).url, {"password1": "doi heo do", "password2": "doi heo do"})
    assert can_sign_in("Đức", "doi heo do")
    assert "already used" in Client().get(link).text
    assert list(StaffAction.objects.values_list("kind", "player", "detail")) == [("reset_link", player.pk, "")]
    assert [mail.to for mail in mailoutbox] == [[player.email]]


def test_only_a_superuser_makes_one_for_staff(manager, superuser):
    assert "Only a superuser" in make_link(manager, superuser.user).text
    assert 'class="secret"' in make_link(superuser, manager.user).text


def test_the_overview_says_when_there_is_no_mail_server(manager, settings):
    assert "No mail server" not in manager.get("/admin/").text
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert "No mail server" in manager.get("/admin/").text
