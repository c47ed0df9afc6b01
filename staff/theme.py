"""Unfold's settings. The site's settings import this, so it can import no model."""

from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _

_FELT = {
    "50": "#eefaf4",
    "100": "#d5f2e3",
    "200": "#ade4ca",
    "300": "#79cfab",
    "400": "#56bf95",
    "500": "#3aab80",
    "600": "#176a50",
    "700": "#125a43",
    "800": "#104c37",
    "900": "#0e3f2e",
    "950": "#06231a",
}

UNFOLD = {
    "SITE_TITLE": "staff.dashboard.site.site_name",
    "SITE_HEADER": "staff.dashboard.site.site_name",
    "SITE_SUBHEADER": _("Staff dashboard"),
    "SITE_SYMBOL": "playing_cards",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda request: static("staff/icon.svg")}],
    "SCRIPTS": [lambda request: static("site/forms.js")],
    "SHOW_LANGUAGES": True,
    "COLORS": {"primary": _FELT},
    "ACCOUNT": {
        "navigation": [
            {"title": _("Change password"), "link": "/accounts/password/change/"},
            {"title": _("Two-step sign-in"), "link": "/accounts/2fa/"},
        ]
    },
}
