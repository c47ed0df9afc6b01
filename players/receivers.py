"""What becomes of a guest's seat, gatherings, puzzles and challenges when they sign up or in."""

from typing import Any

from allauth.account.signals import user_signed_up
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.signals import pre_social_login
from django.contrib import messages
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.auth.access import signed_in
from accounts.models import User
from accounts.signals import guest_signed_in
from gatherings import people
from practice import progress
from tables import selectors, services


@receiver(user_signed_up)
def welcome(user: User, **signal: Any) -> None:
    services.welcome(user)


@receiver(guest_signed_in)
def carry_over(guest: User, account: User, **signal: Any) -> None:
    services.carry_seat_over(guest, account)
    people.carry_memberships_over(guest, account)
    progress.carry_over(guest, account)


@receiver(pre_social_login)
def refuse_to_lose_a_seat(request: HttpRequest, sociallogin: SocialLogin, **signal: Any) -> None:
    guest = signed_in(request)
    table_id = guest and guest.is_guest and sociallogin.is_existing and selectors.table_of(guest.pk)
    if table_id and not services.may_take_over(sociallogin.user, str(table_id)):
        messages.error(request, _("This seat cannot go to that account. Leave the table first, then sign in."))
        raise ImmediateHttpResponse(redirect("account_login"))
