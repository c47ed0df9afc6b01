"""An account's email address. It counts only once it is confirmed, so several accounts may have typed the same one.

`User.email` is the confirmed address, or for want of that the one last typed. A change from a confirmed address waits
beside it, as an unverified EmailAddress.
"""

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User

from . import delivery, outbox

TRIED_AT_SIGN_IN = 4  # each costs a hash


def confirmed(user: User) -> EmailAddress | None:
    return EmailAddress.objects.get_verified(user)


def unconfirmed(user: User) -> EmailAddress | None:
    if user.email and not EmailAddress.objects.filter(user=user).exists():  # as `createsuperuser` leaves it
        EmailAddress.objects.get_or_create(user=user, email=user.email, defaults={"primary": True})
    return EmailAddress.objects.get_new(user)


def owner_of(email: str) -> User | None:
    """The account that has confirmed an address."""
    address = EmailAddress.objects.filter(email=email.lower(), verified=True).select_related("user").first()
    return address.user if address else None


def signing_in_with(email: str) -> list[User]:
    """The accounts that someone who types an address may mean, its owner first. The password tells which."""
    rows: QuerySet[EmailAddress] = EmailAddress.objects.filter(email=email.lower()).select_related("user")
    users = [row.user for row in rows.order_by("-verified", "-user__last_seen")[:TRIED_AT_SIGN_IN]]
    return users or list(User.objects.filter(email=email.lower())[:TRIED_AT_SIGN_IN])


def change(request: HttpRequest, user: User, email: str) -> None:
    """It goes the same way whether or not another account has the address."""
    old = user.email
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        at_once = confirmed(user) is None
        EmailAddress.objects.filter(user=user, verified=False).delete()
        address, _created = EmailAddress.objects.get_or_create(user=user, email=email, defaults={"primary": at_once})
        if at_once:
            user.email = email
            user.save(update_fields=["email"])
    send_link(request, address)
    if old:
        # An address that was never confirmed may be a stranger's, who is not told the new one.
        template = "email_replaced" if at_once else "email_change_asked"
        get_adapter().send_mail(f"account/email/{template}", old, {"user": user, "to_email": email})


def cancel_change(user: User) -> None:
    EmailAddress.objects.filter(user=user, verified=False).exclude(email=user.email).delete()


def confirm(address: EmailAddress) -> None:
    """Raises ValidationError, where it has been replaced or another account has confirmed it."""
    try:
        with transaction.atomic():
            user = User.objects.select_for_update(no_key=True).get(pk=address.user_id)
            own, before = EmailAddress.objects.filter(user=user), confirmed(user)
            own.exclude(pk=address.pk).delete()
            if not own.filter(pk=address.pk).update(verified=True, primary=True):
                raise ValidationError(_("This link has expired or was already used."))
            user.email = address.email
            user.save(update_fields=["email"])
    except IntegrityError:
        words = _("Another account has confirmed this address. Sign in to that one, or reset its password.")
        raise ValidationError(words) from None
    if before and before != address:
        get_adapter().send_mail("account/email/email_changed", before.email, {"user": user, "to_email": user.email})


def send_link(request: HttpRequest, address: EmailAddress) -> None:
    """Send the link that confirms an address, or say why not."""
    if not outbox.is_on():
        return
    # The short wait is by account, so that someone else's typo does not hold up the owner's link.
    if not ratelimit.consume(request, action="confirm_email", key=f"{address.user_id} {address.email}"):
        words = _("A link went to that address a moment ago. Look in your spam folder, or ask again in three minutes.")
        messages.warning(request, words)
    elif not ratelimit.consume(request, action="mail_to", key=address.email):
        messages.warning(request, _("That address has had many links. Ask again in an hour."))
    else:
        address.send_confirmation(request)
        delivery.link_was_queued(request, address.email)
