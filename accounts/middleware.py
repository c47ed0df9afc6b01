from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from . import signins
from .services import SEEN_EVERY, mark_seen

RENEWED_ON = "renewed_on"


class Authentication(AuthenticationMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        request.user = SimpleLazyObject(partial(signins.user_of, request))  # type: ignore[assignment]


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
        return get_response(request)

    return middleware
