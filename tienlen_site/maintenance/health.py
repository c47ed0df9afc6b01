from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from accounts import outbox
from plumbing import bus
from tables import selectors
from tables.clock import heartbeats


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Names each part that is down, and each kind of due work that is not being done."""
    try:
        failing = {
            "worker": not heartbeats.pulse().clock_alive,
            "turns": selectors.overdue_turns().exists(),
            "payouts": selectors.overdue_payouts().exists(),
            "mail": outbox.is_stuck(),
        }
    except Error:
        failing = {"database": True}
    down = [name for name, fails in (failing | {"redis": not bus.alive()}).items() if fails]
    return JsonResponse({"ok": not down, "down": down}, status=503 if down else 200)
