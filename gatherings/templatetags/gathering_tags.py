"""A visitor's gathering, for the pages of other apps."""

from django import template
from django.contrib.auth.models import AnonymousUser

from accounts import names
from accounts.models import User
from gatherings import selectors
from gatherings.models import Gathering
from gatherings.web import serializers
from tables.web.serializers import Json

register = template.Library()


@register.filter
def short_name(name: str) -> str:
    return names.nickname_in(name) or name


@register.simple_tag
def latest_gathering(user: User | AnonymousUser) -> Gathering | None:
    return selectors.going_on(user.pk).first() if user.pk else None


@register.inclusion_tag("gatherings/nearby.html")
def way_back_to_gathering(table_id: str, user: User | AnonymousUser) -> Json:
    return {"gathering": serializers.behind_table(table_id, user.pk)}
