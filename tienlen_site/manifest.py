from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from plumbing import site_info

NIGHT = "#45100d"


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
