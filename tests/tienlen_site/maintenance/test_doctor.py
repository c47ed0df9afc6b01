import io
import shutil
import sqlite3
from collections import namedtuple
from contextlib import closing, suppress

import pytest
from django.core.management import CommandError, call_command

from tables.clock import heartbeats
from tests.support import site as sites
from tests.support.mail import MailServer
from tests.support.programs import free_port
from tienlen_site.maintenance import daily_backups, doctor

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.both_databases]


@pytest.fixture(autouse=True)
def server(settings, tmp_path):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        # The usual folder is PostgreSQL's too, and so another user's.
        settings.TIENLEN_DATA_DIR = settings.TIENLEN_BACKUP_DIR = tmp_path
        yield server


def findings(kind):
    with suppress(CommandError):
        call_command("doctor", stdout=(out := io.StringIO()))
    return dict(line[6:].split(": ", 1) for line in out.getvalue().splitlines() if line.startswith(kind))


def test_it_says_ok_only_of_what_it_tried():
    assert (findings("MEND"), list(findings("note"))) == ({}, ["worker", "backups", "proxy"])
    daily_backups.make_if_due()
    assert "is whole" in findings("ok")["backups"]
    assert "login" not in findings("ok")["mail"]


def test_each_fault_is_named_with_its_cure(settings, monkeypatch):
    settings.EMAIL_PORT, settings.TIENLEN_URL, settings.DEBUG = free_port(), f"http://127.0.0.1:{free_port()}", True
    settings.TIENLEN_BACKUP_DIR /= "disk/backups"
    monkeypatch.setattr(doctor.shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(2**20))
    monkeypatch.setattr(heartbeats, "pulse", lambda: heartbeats.Pulse(True, True, 0, expert="down"))
    with pytest.raises(CommandError, match="6 things"):
        call_command("doctor", stdout=(out := io.StringIO()))
    cures = ("Check EMAIL_URL", "Make room", "Check TIENLEN_URL", "TIENLEN_DEBUG", "Mount its disk", "expert bot")
    assert all(cure in out.getvalue() for cure in cures)


def test_a_refused_sender_and_a_damaged_backup_are_found(server):
    server.answers["anyone"] = "553 5.7.1 Sender address rejected"
    daily_backups.make_if_due()
    whole = (file := daily_backups.latest()).read_bytes()
    file.write_bytes(whole[:-8_192])
    assert {"mail", "backups"} == findings("MEND").keys() | findings("note").keys() - {"worker", "proxy"}
    daily_backups.make_if_due()
    assert "backups" in findings("ok")
    assert "TIENLEN_EMAIL_FROM" in findings("MEND")["mail"]


@pytest.mark.slow
def test_an_index_that_has_lost_a_row_is_damage(tmp_path):
    site = sites.Site(tmp_path)
    site.data.mkdir()
    shutil.copy(sites.prepared_data() / sites.DATABASE, file := site.data / sites.DATABASE)
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("INSERT INTO django_session VALUES ('kept twice', '', '')")
    file.write_bytes(file.read_bytes().replace(b"kept twice", b"bits flip!", 1))
    assert "MEND  database: It is damaged" in site.manage("doctor").stdout
