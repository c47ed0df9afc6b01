"""Players' reports, gathered into cases for staff."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from plumbing.batches import delete_in_batches
from plumbing.refusal import Refusal

from .models import Case, Report, User

KEPT_FOR = timedelta(days=90)
LONGEST_NOTE = 500


@transaction.atomic
def file(reporter: User, subject: User, kind: Case.Kind, *, about: object, note: str = "", **evidence: Any) -> None:
    """Reports `about` the same thing are one case, which stays closed once staff have judged it."""
    if reporter == subject:
        raise Refusal("not_eligible", why="not_yourself")
    first = {"kind": kind, "subject": subject, "name": subject.username, **evidence}
    case, _ = Case.objects.get_or_create(key=f"{kind} {about}", defaults=first)
    if "lines" in evidence:  # more may have been said since
        waiting().filter(pk=case.pk).update(lines=evidence["lines"])
    Report.objects.get_or_create(case=case, reporter=reporter, defaults={"note": note})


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
