"""What a browser is told of the mail that it has asked for. Bad news comes after the page that announced it."""

import time

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from . import outbox

AWAITED = "mail_awaited"
AWAITED_SECONDS = 600


def await_mail(request: HttpRequest, address: str) -> None:
    if outbox.has_server():
        request.session[AWAITED] = [address, time.time()]


def link_was_queued(request: HttpRequest, address: str) -> None:
    await_mail(request, address)
    if outbox.has_server():
        words = _("A link to confirm %(email)s is on its way.") % {"email": address}
        messages.info(request, words, extra_tags="on-its-way")


def awaited(request: HttpRequest) -> str | None:
    address, since = request.session.get(AWAITED, (None, 0))
    return str(address) if 0 <= time.time() - since < AWAITED_SECONDS else None


def trouble(address: str | None) -> str:
    """In words, or none while all is well."""
    if (mail := outbox.unsent_to(address) if address else None) is None:
        return ""
    if mail.due_at is None:
        words = _("The mail to %(email)s could not be sent. Check the address, or ask whoever runs this site.")
    else:
        words = _("The mail to %(email)s could not be sent yet. The site keeps trying.")
    return words % {"email": address}
