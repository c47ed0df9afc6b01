"""Chat among the seated."""

import re
import unicodedata
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import User

from . import store
from .models import ChatLine, ChatReport, Seat
from .steps import Refusal, seat_or_refuse
from .wire import Json

LONGEST = 200
BURST, BURST_WINDOW = 5, timedelta(seconds=10)
KEPT_FOR = timedelta(days=7)

# Control characters, and the marks that reverse the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).split())


@transaction.atomic
def say(table_id: str, user_id: int, text: str) -> Json:
    """Store a line, and give the message that carries it."""
    seat = seat_or_refuse(store.read(table_id, lock=True), user_id)
    recent = ChatLine.objects.filter(author=user_id, at__gt=timezone.now() - BURST_WINDOW)
    if settings.TIENLEN_RATE_LIMITS and recent.count() >= BURST:
        raise Refusal("rate_limited")
    line = ChatLine.objects.create(table_id=table_id, author_id=user_id, text=text)
    return {"type": "chat", "seat": seat, "text": text, "id": line.pk}


def report(user: User, table_id: str, line_id: int) -> None:
    if not Seat.objects.filter(table=table_id, user=user).exists():
        raise Refusal("not_seated")
    line = ChatLine.objects.filter(pk=line_id, table=table_id).exclude(author=user).first()
    if line is None:
        raise Refusal("not_found")
    ChatReport.objects.get_or_create(line=line, reporter=user)


def forget_old_lines() -> None:
    old = ChatLine.objects.filter(at__lt=timezone.now() - KEPT_FOR, reports=None)
    while batch := list(old.values_list("pk", flat=True)[:500]):
        ChatLine.objects.filter(pk__in=batch).delete()
