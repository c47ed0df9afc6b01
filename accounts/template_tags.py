"""Template tags for signing in, for avatars and for mail."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.http import urlencode

from . import access, avatars, mail_news, outbox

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


@register.simple_tag(name="avatars")
def avatar_names() -> dict[str, Any]:
    return avatars.NAMES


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
