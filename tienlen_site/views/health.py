from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from tables import bus, heartbeats


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        down = [] if heartbeats.pulse().clock_alive else ["worker"]
    except Error:
        down = ["database"]
    if not bus.alive():
        down.append("redis")
    return JsonResponse({"ok": not down, "down": down}, status=503 if down else 200)
