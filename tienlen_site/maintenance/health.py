from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import URLResolver, path
from django.urls.resolvers import RoutePattern
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.http import require_safe

from accounts.mail import outbox
from plumbing.realtime import bus
from tables import selectors
from tables.clock import heartbeats

DOCTOR = "X-Doctor"  # with its word, `manage.py doctor` is told how its request arrived


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Names each part that is down, and each kind of due work that is not being done."""
    try:
        pulse = heartbeats.pulse()
        failing = {
            "worker": not pulse.clock_alive,
            "expert": pulse.expert == "down",
            "turns": selectors.overdue_turns().exists(),
            "payouts": selectors.overdue_payouts().exists(),
            "mail": outbox.is_stuck(),
        }
    except Error:
        failing = {"database": True}
    down = [name for name, fails in (failing | {"redis": not bus.alive()}).items() if fails]
    response = JsonResponse({"ok": not down, "down": down}, status=503 if down else 200)
    if constant_time_compare(request.headers.get(DOCTOR, ""), doctors_word()):
        proxies = len(request.headers.get("X-Forwarded-For", "").replace(",", " ").split())
        response[DOCTOR] = f"{proxies} {request.scheme}"
    return response


def doctors_word() -> str:
    return salted_hmac(__name__, DOCTOR, algorithm="sha256").hexdigest()


# Unlike `include`, a resolver loads the site's routes only when they are needed, as by an error's page.
urlpatterns = [path("healthz", healthz), URLResolver(RoutePattern(""), settings.ROOT_URLCONF)]
