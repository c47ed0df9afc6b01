"""The pages about the site, and what search engines read."""

from pathlib import Path

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from accounts.mail import outbox
from accounts.moderation import reports
from accounts.services import GUEST_LIFE, LONGER_GUEST_LIFE
from plumbing import site_info
from tables import chat

from . import languages
from .config import locations
from .maintenance import daily_backups

NIGHT = "#45100d"
NOT_FOR_ROBOTS = ("/admin/", "/api/", "/accounts/", "/me/", "/watch/", "/offline/")


class Pages(Sitemap[str]):
    i18n = alternates = True

    def items(self) -> tuple[str, ...]:
        return languages.LISTED

    def location(self, item: str) -> str:
        return (languages.PREFIX if get_language() == "vi" else "") + reverse(item)


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    info = site_info.current()
    return render(request, "site/about.html", {"about": site_info.in_readers_language(info.about, info.about_vi)})


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    """Its figures are those by which things are really deleted."""
    days = {
        "guest": GUEST_LIFE.days,
        "member": LONGER_GUEST_LIFE.days,
        "chat": chat.KEPT_FOR.days,
        "report": reports.KEPT_FOR.days,
        "mail": outbox.KEPT_FOR.days,
        "sign_in": settings.SESSION_COOKIE_AGE // (24 * 3600),
        "backup": settings.TIENLEN_BACKUPS_KEPT if daily_backups.are_made() else 0,
    }
    return render(request, "site/privacy.html", {"days": days, "providers": settings.SOCIALACCOUNT_PROVIDERS})


@require_safe
def example_bot(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="bot.py"'}
    return HttpResponse(locations.EXAMPLE_BOT.read_bytes(), content_type="text/x-python", headers=headers)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in NOT_FOR_ROBOTS)]
    lines.append(f"Sitemap: {request.build_absolute_uri(reverse('sitemap'))}")
    return HttpResponse("\n".join([*lines, ""]), content_type="text/plain")


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    """What a phone needs to install the site."""
    icons = [
        {"src": static(f"site/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {"name": site_info.current().name, "start_url": "/", "display": "standalone", "icons": icons}
    colours = {"theme_color": NIGHT, "background_color": NIGHT}
    return JsonResponse(app | colours, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """From the root, as a worker looks after only the pages below its own address."""
    script = Path(str(finders.find("site/service_worker.js"))).read_bytes()
    return HttpResponse(script, content_type="text/javascript", headers={"Cache-Control": "no-cache"})


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    """Browsers keep it, so it is made without the request and says nothing of the visitor."""
    site_info.current()
    return HttpResponse(render_to_string("offline.html"))
