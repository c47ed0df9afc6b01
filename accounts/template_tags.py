"""Template tags for signing in, for names, avatars and mail."""

from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from . import access, avatars, mail_news, names, outbox

register = template.Library()

ENTRANCE = "/accounts/"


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


@register.simple_tag
def has_mail_server() -> bool:
    return outbox.has_server()


@register.simple_tag(takes_context=True)
def is_suspended(context: Context) -> bool:
    return "request" in context and access.suspended(context["request"])


@register.inclusion_tag("parts/mail_trouble.html", takes_context=True)
def mail_trouble(context: Context) -> dict[str, Any]:
    """Of the mail that this browser awaits, or else of that to the page's `mail_to`."""
    awaited = mail_news.awaited(context["request"]) if "request" in context else None
    return {"awaited": awaited, "trouble": mail_news.trouble(context.get("mail_to") or awaited)}
