"""Chat among the seated, and the limits of any other."""

import re
import unicodedata
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Case, User
from accounts.moderation import reports, sanctions
from accounts.social import relations
from plumbing.db import sql
from plumbing.db.batches import delete_in_batches
from plumbing.refusal import Refusal
from plumbing.text import normalised
from tables.models import ChatLine, Seat
from tables.steps import seat_or_refuse
from tables.storage import store

from .web.serializers import Json

LONGEST = 200
BURST, BURST_WINDOW = 5, timedelta(seconds=10)
KEPT_FOR = timedelta(days=7)
HISTORY = 50
AUTHOR_SALT = "tables.live.chat"  # browsers keep what it makes, so it must not change
AROUND_A_REPORT = 5
MARKS_A_LETTER = 3  # no script needs more, and a taller stack overprints other lines

# Control characters, the marks that reverse the text around them, and what takes no room or only looks like a space.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2060-\u206f\u200b\u200e\u200f\ufeff\xad]")
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\U0001d159]")


def tidy(text: str) -> str:
    """A line as it is shown, or none if it would show nothing."""
    kept, marks = [], 0
    for letter in normalised("NFC", _BLANKS.sub(" ", _UNPRINTABLE.sub("", text))):
        # Joiners, which emoji need, stay. They do not start a new stack.
        kind = unicodedata.category(letter)
        marks = marks + 1 if kind in ("Mn", "Me") else marks if kind == "Cf" else 0
        if marks <= MARKS_A_LETTER:
            kept.append(letter)
    shows = any(unicodedata.category(letter)[0] in "LNPS" or _is_newer_than_python(letter) for letter in kept)
    return " ".join("".join(kept).split()) if shows else ""


def _is_newer_than_python(letter: str) -> bool:
    """Phones have emoji that this Python's tables do not."""
    return 0x1F000 <= ord(letter) <= 0x1FFFF


@transaction.atomic
def say(table_id: str, user_id: int, text: str) -> Json:
    state = store.read(table_id, lock=True)
    seat = seat_or_refuse(state, user_id)
    return keep(ChatLine(table_id=table_id, author_id=user_id, seat=seat, text=text))


def history(table_id: str, reader: int | None = None) -> Json:
    if not sql.execute("SELECT 1 FROM tables_chatline WHERE table_id = %s LIMIT 1", table_id):  # as at most tables
        return {"type": "chat_history", "lines": []}
    return latest(ChatLine.objects.filter(table=table_id, seat__isnull=False), reader)


def report(user: User, table_id: str, line_id: int) -> None:
    if not Seat.objects.filter(table=table_id, user=user).exists():
        raise Refusal("not_seated")
    report_among(ChatLine.objects.filter(table=table_id), user, line_id)


def keep(line: ChatLine) -> Json:
    """Store a line, and give the message that carries it."""
    sanctions.refuse_if_muted(line.author)
    recent = ChatLine.objects.filter(author=line.author_id, at__range=(line.at - BURST_WINDOW, line.at + BURST_WINDOW))
    if settings.TIENLEN_RATE_LIMITS and recent.count() >= BURST:
        raise Refusal("rate_limited")
    line.save()
    reports.add_later_line(line.table_id or line.topic, _as_evidence(line), most=AROUND_A_REPORT)
    return _message(line)


def latest(lines: QuerySet[ChatLine], reader: int | None) -> Json:
    """The message that gives the last of these lines, oldest first."""
    blocked = relations.of_kind(reader, relations.BLOCK)
    heard = lines.exclude(author__in=blocked).exclude(author__owner__in=blocked).select_related("author")
    return {"type": "chat_history", "lines": [_message(line) for line in heard.order_by("-pk")[:HISTORY]][::-1]}


@transaction.atomic
def report_among(lines: QuerySet[ChatLine], user: User, line_id: int) -> None:
    line = lines.filter(pk=line_id).exclude(author=user).first()
    if line is None:
        raise Refusal("not_found")
    lines = lines.select_related("author")
    before = list(lines.filter(pk__lt=line.pk).order_by("-pk")[:AROUND_A_REPORT])[::-1]
    shown = [
        _as_evidence(each, reported=each == line)
        for each in (*before, *lines.filter(pk__gte=line.pk).order_by("pk")[: AROUND_A_REPORT + 1])
    ]
    reports.file(user, line.author, Case.Kind.CHAT, about=line.pk, place=line.table_id or line.topic, lines=shown)


def _as_evidence(line: ChatLine, *, reported: bool = False) -> Json:
    return {"name": line.author.username, "text": line.text, "at": line.at.isoformat(), "reported": reported}


def _message(line: ChatLine) -> Json:
    # A mute must outlast a change of name or seat.
    author = salted_hmac(AUTHOR_SALT, f"{line.table_id or line.topic} {line.author_id}", algorithm="sha256").hexdigest()
    speaker = {
        "seat": line.seat,
        "name": line.author.username,
        "program": line.author.is_program,
        "author": author[:12],
    }
    return {"type": "chat", **speaker, "text": line.text, "id": line.pk}


def forget_old_lines() -> None:
    delete_in_batches(ChatLine.objects.filter(at__lt=timezone.now() - KEPT_FOR))
