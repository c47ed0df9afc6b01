"""Pages register themselves on import. That happens here and not at start-up, so that workers never load them."""

from django.urls import path

from .pages import audits, flows, gatherings, log, players, reports, site_info, tables, transfers  # noqa: F401
from .site import site

urlpatterns = [path("", site.urls)]
