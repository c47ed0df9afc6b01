"""The outbox, against a real mail server on loopback."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.mail import outbox
from accounts.models import OutgoingMail, User
from players import personal_data
from tests.support.forms import sign_up
from tests.support.mail import MailServer

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def server(settings):
    server = MailServer()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    return server


def later(**time):
    OutgoingMail.objects.update(due_at=F("due_at") - timedelta(**time), created_at=F("created_at") - timedelta(**time))
    outbox.send_due()


def trouble(client):
    return client.get("/accounts/mail/").json()["trouble"]


def test_mail_is_tried_again_until_the_server_is_back_and_its_reader_is_told_the_truth(client, server):
    sign_up(client)
    assert trouble(client) == ""
    outbox.send_due()
    assert "could not be sent yet" in trouble(client)
    later(seconds=5)
    assert OutgoingMail.objects.get().due_at - timezone.now() > timedelta(seconds=5)
    with server:
        later(seconds=10)
    assert (len(server.received), trouble(client), OutgoingMail.objects.count()) == (1, "", 0)


def test_an_address_that_is_refused_is_given_up_and_holds_no_other_mail_back(client, server):
    sign_up(client)
    outbox.queue(to="lan@example.org", subject="Chào", body="Tới!")
    server.answers["duc@example.org"] = "550 5.1.1 User unknown in relay recipient table"
    with server:
        outbox.send_due()
    assert server.text_to("lan@example.org").strip() == "Tới!"
    assert "Check the address" in trouble(client)
    assert list(OutgoingMail.objects.values_list("due_at", "body")) == [(None, "")]


def test_mail_that_cannot_leave_for_a_day_is_given_up(server):
    outbox.queue(to="lan@example.org", subject="", body="a link")
    later(days=1, seconds=1)
    assert list(OutgoingMail.objects.values_list("due_at", "body")) == [(None, "")]
    later(days=7)
    outbox.forget_failures()
    assert not OutgoingMail.objects.exists()


def test_mail_that_a_dead_worker_had_claimed_is_sent_by_another(server, monkeypatch):
    def die(*_, **__):
        raise SystemExit

    outbox.queue(to="lan@example.org", subject="", body="")
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "get_connection", die)
        with pytest.raises(SystemExit):
            outbox.send_due()
    with server:
        outbox.send_due()
        assert server.received == []
        later(minutes=1)
    assert len(server.received) == 1


def test_deleting_an_account_takes_its_unsent_mail(client):
    sign_up(client)
    personal_data.delete(User.objects.get())
    assert not OutgoingMail.objects.exists()


def test_a_failure_does_not_show_whether_an_address_has_an_account(client, server):
    client.post("/accounts/password/reset/", {"email": "nobody@example.org"})
    outbox.send_due()
    assert "could not be sent yet" in trouble(client)
    with server:
        later(seconds=5)
    assert (server.received, trouble(client)) == ([], "")


def test_a_sender_that_the_operator_mistyped_loses_no_mail(server, settings):
    outbox.queue(to="lan@example.org", subject="", body="a link")
    with server:
        settings.DEFAULT_FROM_EMAIL = "Tien Len, cards <a@example.org>"
        outbox.send_due()
        assert OutgoingMail.objects.get().trouble == "server"
        settings.DEFAULT_FROM_EMAIL = "a@example.org"
        later(seconds=5)
    assert len(server.received) == 1


@pytest.mark.parametrize("queue", [lambda to: outbox.queue(to=to, subject="", body="link"), outbox.queue_decoy])
@pytest.mark.parametrize(
    "answer",
    ["553 5.7.1 <duc@example.org>: not owned by user", "450 4.1.8 Domain not found", "550 Sender verify failed"],
)
def test_a_refusal_of_the_sites_sender_is_the_sites_fault_and_loses_no_mail(client, server, caplog, answer, queue):
    server.answers["anyone"] = answer
    with server:
        queue("duc@example.org")
        later(minutes=1)
        assert "mail" in client.get("/healthz").json()["down"]
        assert ("TIENLEN_EMAIL_FROM" in caplog.text, "duc@" in caplog.text) == (True, False)
        server.answers.clear()
        later(minutes=1)
    assert (len(server.received), OutgoingMail.objects.count()) == (queue is not outbox.queue_decoy, 0)
