"""A visitor's gatherings, for the pages of other apps."""

from django import template
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from gatherings import selectors
from gatherings.models import Gathering

register = template.Library()

SHOWN = 2


@register.simple_tag
def gatherings_going_on(user: User | AnonymousUser) -> list[Gathering]:
    return list(selectors.going_on(user.pk)[:SHOWN]) if user.pk else []
