"""What every page says of the site itself."""

from django import template
from django.template import Context

from plumbing import site_info
from plumbing.http import sharing
from plumbing.models import SiteInfo
from tienlen_site import languages

register = template.Library()


@register.simple_tag(takes_context=True)
def this_site(context: Context) -> SiteInfo:
    return site_info.current(may_query="request" in context)


@register.simple_tag(takes_context=True)
def addresses_by_language(context: Context) -> dict[str, str]:
    return languages.addresses(context["request"]) if "request" in context else {}


@register.simple_tag(takes_context=True)
def shared_origin(context: Context) -> str:
    """Blank where links would work on this machine alone."""
    origin = sharing.origin(context["request"])
    return origin if sharing.reaches_others(origin) else ""
