from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from .auth.access import signed_in
from .services import LONGER_GUEST_LIFE, SEEN_EVERY, mark_seen

RENEWED_ON, KEPT_ON = "renewed_on", "kept_on"


def note_visits(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Keep `last_seen` current, and renew the sign-in daily so that only an unused one lapses."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # A view that needs the database reports its absence in its own way.
        with suppress(DatabaseError):
            now = timezone.now()
            if request.user.is_authenticated and abs(now - request.user.last_seen) > SEEN_EVERY:
                mark_seen([request.user.pk])
                if request.session.get(RENEWED_ON) != now.toordinal():
                    request.session[RENEWED_ON] = now.toordinal()
        response = get_response(request)
        with suppress(DatabaseError):
            _keep_a_lasting_guest(request)
        return response

    return middleware


def _keep_a_lasting_guest(request: HttpRequest) -> None:
    user, today = signed_in(request), timezone.now().toordinal()
    if user and user.is_guest and user.kept_longer and request.session.get(KEPT_ON) != today:
        request.session[KEPT_ON] = today
        request.session.set_expiry(int(LONGER_GUEST_LIFE.total_seconds()))
    elif user and not user.is_guest and request.session.pop(KEPT_ON, None):
        request.session.set_expiry(None)
