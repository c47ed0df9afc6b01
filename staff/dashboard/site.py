"""The admin site. It is not Django's default one, so nothing that a library registers there is ever served."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.constants import SELF, UNSAFE_EVAL, UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib.auth.views import LogoutView, redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.utils.translation import gettext
from django.views.generic import RedirectView
from unfold.sites import UnfoldAdminSite

from accounts.auth import mfa
from accounts.auth.access import View, registered
from plumbing import site_info

from . import overview

# Unfold's Alpine evaluates attributes, and its colours are an inline style sheet.
_allow_unfold: Callable[[View], View] = csp_update(
    {"script-src": [SELF, UNSAFE_EVAL], "style-src": [SELF, UNSAFE_INLINE]}
)


class StaffSite(UnfoldAdminSite):
    def admin_view(self, view: View, cacheable: bool = False) -> View:
        guarded: View = _allow_unfold(super().admin_view(view, cacheable))

        @wraps(guarded)
        def staff_only(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if refusal := self._turn_away(request, then=request.get_full_path()):
                return refusal
            return guarded(request, *args, **kwargs)

        return staff_only

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Only these: Django's own sign-in, password and autocomplete views would go round allauth and the pages."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", self.admin_view(LogoutView.as_view(next_page="lobby")), name="logout"),
            path("search/", self.admin_view(self.search), name="search"),
            *(path(page.address, include(page.urls)) for page in self._registry.values()),
            # Django insists on a page for each app.
            path("<slug:app_label>/", self.admin_view(RedirectView.as_view(url="../")), name="app_list"),
        ]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return self._turn_away(request, then=reverse("admin:index")) or redirect("admin:index")

    def index(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return self.render(
            request, "staff/overview.html", gettext("Overview"), **overview.figures(request.user.has_perm)
        )

    def search(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Unfold's Ctrl-K box, which finds pages by name. They fit on one page."""
        query = request.GET.copy()
        query.pop("page", None)
        request.GET = query  # type: ignore[assignment]
        response: HttpResponse = super().search(request)
        return response

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        pages = sorted(self._registry.values(), key=lambda page: page.position)
        links = [(gettext("Overview"), "dashboard", reverse("admin:index"))]
        links += [(page.title, page.icon, page.list_url) for page in pages if page.has_view_permission(request)]
        here = max((link for *_, link in links if request.path.startswith(link)), key=len, default=None)
        items = [
            {"title": title, "icon": icon, "link": link, "active": link == here, "has_permission": True}
            for title, icon, link in links
        ]
        return [{"items": items}]

    def render(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        return TemplateResponse(request, template, {**self.each_context(request), "title": title, **context})

    def _turn_away(self, request: HttpRequest, *, then: str) -> HttpResponse | None:
        if registered(request) is None:
            return redirect_to_login(then)
        if not self.has_permission(request):
            raise PermissionDenied
        return mfa.missing_step(request, then=then)


def site_name(request: HttpRequest) -> str:
    return site_info.current().name


site = StaffSite()
