from django.contrib.sitemaps.views import sitemap
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import TemplateView
from django.views.i18n import set_language

from . import errors, views
from .api import api
from .maintenance import health, metrics

urlpatterns = [
    path("api/", api.urls),
    path("", include("lobby.urls")),
    path("", include("players.urls")),
    path("", include("gatherings.urls")),
    path("", include("practice.urls")),
    path("", include("tables.urls")),
    path("accounts/", include("accounts.urls")),
    # Harmless, and a tab that was opened before a sign-in holds an old token.
    path("language/", csrf_exempt(set_language), name="set_language"),
    path("admin/", include("staff.urls")),
    path("about/", views.about, name="about"),
    path("contact/", TemplateView.as_view(template_name="site/contact.html"), name="contact"),
    path("fair-play/", TemplateView.as_view(template_name="site/fair_play.html"), name="fair_play"),
    path("privacy/", views.privacy, name="privacy"),
    path("privacy/deletion/", TemplateView.as_view(template_name="site/data_deletion.html"), name="data_deletion"),
    path("bot.py", views.example_bot, name="example_bot"),
    path("robots.txt", views.robots),
    path("sitemap.xml", sitemap, {"sitemaps": {"pages": views.Pages}}, name="sitemap"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("service-worker.js", views.service_worker),
    path("offline/", views.offline),
    path("metrics", metrics.metrics),
    path("healthz", health.healthz),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler429 = errors.too_many  # allauth's
handler500 = errors.server_error
