"""Template tags for signing in, for names, avatars and mail."""

import re
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from accounts import avatars, names
from accounts.auth import access
from accounts.mail import addresses, delivery, outbox
from accounts.models import User

register = template.Library()

ENTRANCE = "/accounts/"
WEB_VIEW = re.compile(r"Zalo|FBAN|FBAV|FB_IAB|Messenger|Instagram|; wv\)")  # in a user agent


@register.simple_tag(takes_context=True)
def and_back(context: Context, page: str) -> str:
    """The address of a page such as Sign in, from which the visitor returns to where they are or were going."""
    request: HttpRequest = context["request"]
    if request.path.startswith(ENTRANCE):
        return access.with_next(reverse(page), request)
    here = request.get_full_path()
    return reverse(page) if here == "/" else f"{reverse(page)}?{urlencode({'next': here})}".replace("%2F", "/")


@register.filter
def player_link(name: str | None, program: bool = False) -> str:
    """A name as text, which leads to its profile if it has one."""
    if not name or not names.has_profile(name):
        return name or ""
    mark = format_html(' <span class="badge">{}</span>', _("Program")) if program else ""
    return format_html('<a class="player" href="{}">{}</a>{}', reverse("player", args=[name]), name, mark)


@register.simple_tag(name="avatars")
def avatar_names() -> dict[str, Any]:
    return avatars.NAMES


@register.simple_tag
def other_sites() -> list[str]:
    return list(settings.SOCIALACCOUNT_PROVIDERS)


@register.simple_tag(takes_context=True)
def in_a_web_view(context: Context) -> bool:
    """Google refuses to sign anyone in there."""
    return bool(WEB_VIEW.search(context["request"].headers.get("User-Agent", "")))


@register.simple_tag
def has_mail_server() -> bool:
    return outbox.has_server()


@register.simple_tag
def makes_mail() -> bool:
    return outbox.is_on()


@register.simple_tag(takes_context=True)
def suspended_account(context: Context) -> User | None:
    return access.suspended(context["request"]) if "request" in context else None


@register.inclusion_tag("account/parts/unconfirmed.html", takes_context=True)
def unconfirmed_notice(context: Context) -> dict[str, Any]:
    """For a player who could not reset their password, and can do something about it."""
    user = access.registered(context["request"])
    at_risk = user and outbox.is_on() and user.has_usable_password() and not addresses.confirmed(user)
    return {"at_risk": at_risk, "email": user and user.email, "back": context["request"].get_full_path()}


@register.inclusion_tag("parts/mail_trouble.html", takes_context=True)
def mail_trouble(context: Context) -> dict[str, Any]:
    """Of the mail that this browser awaits, or else of that to the page's `mail_to`."""
    awaited = delivery.awaited(context["request"]) if "request" in context else None
    latest = outbox.latest_to(context["mail_to"]) if context.get("mail_to") else awaited
    return {"awaited": awaited, "trouble": delivery.trouble(latest)}
