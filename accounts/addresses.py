"""An account's email address.

`User.email` is the one address that can reset the password: the proven one, or for want of that the one last typed.
A change from a proven address waits beside it, as an unverified EmailAddress, until it is confirmed.
"""

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from . import mail_news
from .models import User


def proven(user: User) -> EmailAddress | None:
    return EmailAddress.objects.get_verified(user)


def unproven(user: User) -> EmailAddress | None:
    if user.email and not EmailAddress.objects.filter(user=user).exists():  # as `createsuperuser` once left it
        EmailAddress.objects.get_or_create(user=user, email=user.email, defaults={"primary": True})
    return EmailAddress.objects.get_new(user)


def change(request: HttpRequest, user: User, email: str) -> None:
    """Raises ValidationError and keeps the old address, where the new one is another account's."""
    old = user.email
    try:
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=user.pk)
            if User.objects.filter(email=email).exclude(pk=user.pk).exists():
                raise IntegrityError
            at_once = proven(user) is None
            EmailAddress.objects.filter(user=user, verified=False).delete()
            address = EmailAddress.objects.create(user=user, email=email, primary=at_once)
            if at_once:
                user.email = email
                user.save(update_fields=["email"])
    except IntegrityError:
        user.email = old
        raise ValidationError(_("Another account has that email address.")) from None
    send_link(request, address)
    if old:
        # An address that was never proven may be a stranger's, who is not told the new one.
        template = "email_replaced" if at_once else "email_change_asked"
        get_adapter().send_mail(f"account/email/{template}", old, {"user": user, "to_email": email})


def cancel_change(user: User) -> None:
    EmailAddress.objects.filter(user=user, verified=False).exclude(email=user.email).delete()


def send_link(request: HttpRequest, address: EmailAddress) -> None:
    """Send the link that confirms an address, or say why not."""
    if ratelimit.consume(request, action="confirm_email", key=address.email):
        address.send_confirmation(request)
        mail_news.link_was_queued(request, address.email)
    else:
        words = _("A link went to that address a moment ago. Look in your spam folder, or ask again in three minutes.")
        messages.warning(request, words)
