"""A visitor's gathering, for the pages of other apps."""

from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from gatherings import selectors
from gatherings.models import Gathering

register = template.Library()


@register.simple_tag
def latest_gathering(user: User | AnonymousUser) -> Gathering | None:
    return selectors.going_on(user.pk).first() if user.pk else None
