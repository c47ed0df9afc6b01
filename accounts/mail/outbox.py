"""Mail waits in the database until the worker has sent it, so no page waits for a mail server and no crash loses any.

A worker that dies between sending a message and noting that sends it twice.
"""

import logging
import re
from datetime import timedelta
from email.utils import parseaddr
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused
from typing import Any

from django.conf import settings
from django.core.mail import get_connection, send_mail
from django.core.mail.message import sanitize_address
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.models import OutgoingMail
from plumbing.db.batches import delete_in_batches

logger = logging.getLogger(__name__)

Trouble = OutgoingMail.Trouble

TASK = "accounts.send_mail"
CLAIMED_FOR = timedelta(minutes=1)
FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=5), timedelta(minutes=2)
TRIED_FOR = timedelta(days=1)
LATE_AFTER = timedelta(seconds=30)
KEPT_FOR = timedelta(days=7)
# Servers often refuse the sender only once they have heard the recipient. The numbers are RFC 3463's.
ABOUT_US = re.compile(r"^53[05] |\b(5\.7\.\d+|[45]\.1\.[78])\b|sender|relay|authenticat", re.IGNORECASE)
ABOUT_THE_MAILBOX = re.compile(r"\b[45]\.(1\.[1-6]|2\.\d+)\b")


def is_on() -> bool:
    """Not without an EMAIL_URL. Then no mail is made at all."""
    return settings.EMAIL_BACKEND.split(".")[-2] != "dummy"


def has_server() -> bool:
    """Not where mail is only written to the site's log or to a file."""
    return settings.EMAIL_BACKEND.split(".")[-2] not in ("console", "dummy", "filebased")


def queue(*, to: str, subject: str, body: str) -> None:
    if is_on():
        OutgoingMail.objects.create(to=to, subject=subject, body=body)


def queue_decoy(to: str) -> None:
    """Sends nothing, but fails when a real mail would, so that news of a failure does not show who has an account."""
    if has_server():
        OutgoingMail.objects.create(to=to, decoy=True)


def any_due() -> bool:
    return _due().exists()


def is_stuck() -> bool:
    """Whether mail has long been waiting for us or for the server, and not for one recipient's mailbox."""
    unsent = OutgoingMail.objects.filter(due_at__isnull=False, created_at__lt=timezone.now() - LATE_AFTER)
    return unsent.exclude(trouble=Trouble.DEFERRED).exists()


def send_due() -> None:
    """Any number of these may run at once."""
    while mail := _due().order_by("tries", "pk").first():
        unclaimed = OutgoingMail.objects.filter(pk=mail.pk, tries=mail.tries)
        if unclaimed.update(due_at=timezone.now() + CLAIMED_FOR, tries=F("tries") + 1):
            _send(mail)


def latest_to(address: str) -> OutgoingMail | None:
    return OutgoingMail.objects.filter(to=address).order_by("pk").last()


def is_held_up(mail: OutgoingMail) -> bool:
    return bool(mail.trouble) or timezone.now() - mail.created_at > LATE_AFTER


def forget_failures() -> None:
    delete_in_batches(OutgoingMail.objects.filter(due_at=None, created_at__lt=timezone.now() - KEPT_FOR))


def try_envelope(server: Any, to: str) -> None:
    """Go as far towards sending as is possible without a message. Raises as sending does."""
    if smtp := getattr(server, "connection", None):
        sender, recipient = (
            parseaddr(sanitize_address(each, "utf-8"))[1] for each in (settings.DEFAULT_FROM_EMAIL, to)
        )
        smtp.ehlo_or_helo_if_needed()
        if (answer := smtp.mail(sender))[0] >= 400:
            raise SMTPSenderRefused(answer[0], answer[1], sender)
        if (answer := smtp.rcpt(recipient))[0] >= 400:
            raise SMTPRecipientsRefused({to: answer})


def trouble_of(error: Exception, to: str) -> Trouble:
    if isinstance(error, SMTPRecipientsRefused):
        [(code, words)] = error.recipients.values()
    elif isinstance(error, SMTPDataError):
        code, words = error.smtp_code, error.smtp_error  # type: ignore[assignment]
    else:
        return Trouble.SERVER if _can_be_written_to(to) else Trouble.REFUSED
    answer = f"{code} {words.decode(errors='replace')}".replace(to, "")
    message_refused = isinstance(error, SMTPDataError) and code >= 500
    if (message_refused or ABOUT_US.search(answer)) and not ABOUT_THE_MAILBOX.search(answer):
        return Trouble.SERVER
    return Trouble.REFUSED if code >= 500 else Trouble.DEFERRED


def _due() -> QuerySet[OutgoingMail]:
    """Mail that is due later than the longest wait counts as due now: the system's clock was set back."""
    now = timezone.now()
    return OutgoingMail.objects.filter(Q(due_at__lte=now) | Q(due_at__gt=now + LONGEST_WAIT + CLAIMED_FOR))


def _send(mail: OutgoingMail) -> None:
    row = OutgoingMail.objects.filter(pk=mail.pk)
    try:
        with get_connection() as server:
            if mail.decoy:
                try_envelope(server, mail.to)
            else:
                send_mail(mail.subject, mail.body, None, [mail.to], connection=server)
    except (OSError, ValueError) as error:
        trouble, now = trouble_of(error, mail.to), timezone.now()
        # The error's own words may name the address, so a refusal is logged by its kind alone.
        ours = f"Check EMAIL_URL and TIENLEN_EMAIL_FROM. {str(error).replace(mail.to, '…')}"
        why = ours if trouble == Trouble.SERVER else f"{trouble.label}."
        logger.error("Mail %d could not be sent. %s", mail.pk, why)
        if trouble == Trouble.REFUSED or now - mail.created_at > TRIED_FOR:
            row.update(trouble=trouble, due_at=None, body="")
        else:
            row.update(trouble=trouble, due_at=now + min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(mail.tries, 10)))
    else:
        row.delete()
        OutgoingMail.objects.filter(to=mail.to, due_at=None).delete()


def _can_be_written_to(address: str) -> bool:
    try:
        return bool(sanitize_address(address, "utf-8"))
    except ValueError:
        return False
