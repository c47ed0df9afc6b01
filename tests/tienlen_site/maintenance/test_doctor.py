import io
from collections import namedtuple

import pytest
from django.core.management import CommandError, call_command

from tests.support.mail import MailServer
from tests.support.programs import free_port
from tienlen_site.maintenance import doctor

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.both_databases]
SMTP = "django.core.mail.backends.smtp.EmailBackend"


def test_a_sound_site_has_nothing_to_mend(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND, settings.EMAIL_HOST, settings.EMAIL_PORT = SMTP, "127.0.0.1", server.port
        call_command("doctor", stdout=(out := io.StringIO()))
    assert [line[:2] for line in out.getvalue().splitlines()] == ["ok"] * len(doctor.CHECKS)


def test_each_fault_is_named_with_its_cure(settings, monkeypatch):
    settings.EMAIL_BACKEND, settings.EMAIL_HOST, settings.EMAIL_PORT = SMTP, "127.0.0.1", free_port()
    settings.CSRF_TRUSTED_ORIGINS = [f"http://127.0.0.1:{free_port()}"]
    monkeypatch.setattr(doctor.shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(2**20))
    with pytest.raises(CommandError, match="3 things"):
        call_command("doctor", stdout=(out := io.StringIO()))
    assert all(cure in out.getvalue() for cure in ("Check EMAIL_URL", "Make room", "Check TIENLEN_URL"))
