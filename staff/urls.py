"""Pages register themselves on import. That happens here and not at start-up, so that workers never load them."""

from django.urls import path

from .admin import (
    audits,  # noqa: F401
    flows,  # noqa: F401
    gatherings,  # noqa: F401
    log,  # noqa: F401
    players,  # noqa: F401
    reports,  # noqa: F401
    site_info,  # noqa: F401
    tables,  # noqa: F401
    transfers,  # noqa: F401
)
from .dashboard.site import site

urlpatterns = [path("", site.urls)]
