"""Telling a browser, on a later page, that a mail which it asked for could not be sent."""

import time

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import OutgoingMail

from . import outbox

AWAITED = "awaited_mail"
AWAITED_SECONDS = 600


def await_mail(request: HttpRequest, address: str) -> None:
    """The session names the mail and not its address, which would outlast a deleted account there."""
    if outbox.has_server() and (mail := outbox.latest_to(address)):
        request.session[AWAITED] = [mail.pk, mail.created_at.timestamp()]


def link_was_queued(request: HttpRequest, address: str) -> None:
    await_mail(request, address)
    if outbox.has_server():
        words = _("A link to confirm %(email)s is on its way.") % {"email": address}
        messages.info(request, words, extra_tags="on-its-way")
    else:
        messages.info(request, _("This site writes its mail to its log. Ask whoever runs it for your link."))


def awaited(request: HttpRequest) -> OutgoingMail | None:
    """None once it has been sent."""
    pk, since = request.session.get(AWAITED, (0, 0))
    mail = OutgoingMail.objects.filter(pk=pk).first() if 0 <= time.time() - since < AWAITED_SECONDS else None
    return mail if mail and mail.created_at.timestamp() == since else None  # a restore gives ids out again


def trouble(mail: OutgoingMail | None) -> str:
    """In words, or none while all is well."""
    if mail is None or not outbox.is_held_up(mail):
        return ""
    if mail.due_at is None:
        words = _("The mail to %(email)s could not be sent. Check the address, or ask whoever runs this site.")
    else:
        words = _("The mail to %(email)s could not be sent yet. The site keeps trying.")
    return words % {"email": mail.to}
