from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.auth.access import caller
from plumbing import site_info
from plumbing.models import SiteInfo
from staff import forms
from staff.dashboard.readonly import ReadOnlyAdmin
from staff.dashboard.site import site
from staff.models import StaffAction
from staff.services import actions

CHANGE = "plumbing.change_siteinfo"


def _showing(info: SiteInfo) -> dict[str, Any]:
    """The announcement as its form has it, for no less than the time that is left."""
    left = (info.announced_until - timezone.now()) / timedelta(minutes=1) if info.announced_until else 0
    minutes = next((each for each in forms.ANNOUNCED_MINUTES if each >= left), max(forms.ANNOUNCED_MINUTES))
    return model_to_dict(info, ["announcement", "announcement_vi"]) | {"minutes": minutes} if left > 0 else {}


@admin.register(SiteInfo, site=site)
class Site(ReadOnlyAdmin):
    title, icon, position = _("The site"), "campaign", 70

    def list_view(self, request: HttpRequest, **context: Any) -> HttpResponse:
        info = site_info.read()
        return self.render(request, "staff/site.html", self.title, info=info, announcing=bool(_showing(info)))

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route("details/", self.details_view, "details", needs=CHANGE),
            self.route("announce/", self.announce_view, "announce", needs=CHANGE),
        ]

    def details_view(self, request: HttpRequest) -> HttpResponse:
        def save(**fields: str) -> str:
            actions.change_site(caller(request), StaffAction.Kind.SITE, detail=fields["name"], **fields)
            return gettext("Saved.")

        form = forms.SiteForm(request.POST or None, initial=model_to_dict(site_info.read()))
        effect = gettext("Where one language is left blank, its readers see the other.")
        return self.ask(
            request,
            None,
            form,
            save,
            title=gettext("Name, contact and about"),
            effect=effect,
            button=gettext("Save"),
            back=self.list_url,
        )

    def announce_view(self, request: HttpRequest) -> HttpResponse:
        def post(minutes: int, **texts: str) -> str:
            words = " / ".join(filter(None, texts.values()))
            until = timezone.now() + timedelta(minutes=minutes) if words else None
            actions.change_site(
                caller(request), StaffAction.Kind.ANNOUNCE, detail=words, announced_until=until, **texts
            )
            return gettext("It is on every open page.") if words else gettext("It is taken down.")

        form = forms.AnnouncementForm(request.POST or None, initial=_showing(site_info.read()))
        effect = gettext(
            "It appears at once on every page, and replaces any other. To take one down, leave both blank."
        )
        return self.ask(
            request,
            None,
            form,
            post,
            title=gettext("Announcement"),
            effect=effect,
            button=gettext("Post"),
            back=self.list_url,
        )
