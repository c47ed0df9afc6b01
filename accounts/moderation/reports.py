"""Players' reports, gathered into cases for staff."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Case, Report, User
from plumbing.db.batches import delete_in_batches
from plumbing.refusal import Refusal

KEPT_FOR = timedelta(days=90)
LONGEST_NOTE = 500


@transaction.atomic
def file(reporter: User, subject: User, kind: Case.Kind, *, about: object, note: str = "", **evidence: Any) -> None:
    """Reports `about` the same thing are one case. Once staff have judged it, one with news opens another."""
    if reporter == subject:
        raise Refusal("not_eligible", why="not_yourself")
    key, first = f"{kind} {about}", {"kind": kind, "subject": subject, "name": subject.username, **evidence}
    cases = Case.objects.select_for_update(no_key=True)
    case, _ = cases.get_or_create(key=key, defaults=first)
    if case.closed_at and _is_news(case, reporter):
        Case.objects.filter(pk=case.pk).update(key=f"{key} #{case.pk}")
        case, _ = cases.get_or_create(key=key, defaults=first)
    if "lines" in evidence:
        waiting().filter(pk=case.pk).update(lines=evidence["lines"])
    report, _ = Report.objects.get_or_create(case=case, reporter=reporter, defaults={"note": note})
    if note not in report.note:
        report.note = f"{report.note}\n{note}".strip()
        report.save(update_fields=["note"])


def add_later_line(place: str, line: dict[str, Any], *, most: int) -> None:
    """A line is reported at once, so what was said after it is not yet there."""
    for case in waiting().filter(kind=Case.Kind.CHAT, place=place):
        if any(each["reported"] for each in case.lines[-most:]):
            with transaction.atomic():
                lines = Case.objects.select_for_update(no_key=True).get(pk=case.pk).lines
                Case.objects.filter(pk=case.pk).update(lines=[*lines, line])


def of_player(reporter: User, subject: User, kind: Case.Kind, *, note: str = "", table: str = "") -> None:
    """Cheating is one case for each table, or with none named for each day."""
    what = subject.name_key if kind == Case.Kind.NAME else table or timezone.now().date()
    file(reporter, subject, kind, about=f"{subject.pk} {what}", note=note, place=table)


def waiting() -> QuerySet[Case]:
    return Case.objects.filter(closed_at=None)


def close(case_id: int, outcome: str) -> bool:
    return bool(waiting().filter(pk=case_id).update(closed_at=timezone.now(), outcome=outcome))


def forget_closed() -> None:
    delete_in_batches(Case.objects.filter(closed_at__lt=timezone.now() - KEPT_FOR))


def _is_news(case: Case, reporter: User) -> bool:
    """A line of chat says the same whoever reports it, and anyone may cheat again."""
    is_another = not case.reports.filter(reporter=reporter).exists()
    return case.kind == Case.Kind.CHEATING or (case.kind == Case.Kind.NAME and is_another)
