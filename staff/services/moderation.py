"""What staff do about reports. Each is logged in its own transaction, or raises ValidationError and changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from accounts.models import Case, User
from accounts.moderation import reports, sanctions
from staff.models import StaffAction
from tables import services

from . import actions

Kind = StaffAction.Kind


def mute(staff: User, player: User, *, hours: int, reason: str, case: Case | None = None) -> None:
    """No hours lifts it."""
    with _acting(staff, player, Kind.MUTE if hours else Kind.UNMUTE, reason, case, f"{hours} h" * bool(hours)) as held:
        if hours and held.muted_until and held.muted_until > timezone.now() + timedelta(hours=hours):
            words = gettext("They are muted for longer already, until %(time)s UTC. To shorten that, lift it first.")
            raise ValidationError(words % {"time": f"{held.muted_until:%Y-%m-%d %H:%M}"})
        sanctions.mute(held, timedelta(hours=hours), reason)


def take_name(staff: User, player: User, *, reason: str, case: Case | None = None) -> None:
    with _acting(staff, player, Kind.RENAME, reason, case) as held:
        sanctions.take_name(held, reason)
    services.show_new_name(held)


def set_off_boards(staff: User, player: User, *, off: bool, reason: str, case: Case | None = None) -> None:
    with _acting(staff, player, Kind.OFF_BOARDS if off else Kind.ON_BOARDS, reason, case) as held:
        sanctions.keep_off_boards(held, reason if off else None)


@transaction.atomic
def suspend(staff: User, player: User, *, reason: str, case: Case | None = None) -> None:
    if case and not actions.held(player).is_active:
        raise ValidationError(gettext("They are suspended already. Dismiss the report instead."))
    _close(case, Kind.SUSPEND)
    actions.set_suspended(staff, player, suspended=True, reason=reason, detail=f"#{case.pk}" if case else "")


@transaction.atomic
def dismiss(staff: User, case: Case, *, reason: str) -> None:
    if case.subject == staff and not staff.is_superuser:
        raise ValidationError(gettext("You cannot judge a report about yourself."))
    _close(case, Kind.DISMISS)
    StaffAction.objects.create(staff=staff, kind=Kind.DISMISS, player=case.subject, detail=f"#{case.pk}", reason=reason)


@contextmanager
def _acting(staff: User, player: User, kind: Kind, reason: str, case: Case | None, detail: str = "") -> Iterator[User]:
    with transaction.atomic():
        held = actions.held(player)
        if held.is_staff and (held == staff or not staff.is_superuser):
            raise ValidationError(gettext("Only a superuser can do this to staff, and not to themselves."))
        _close(case, kind)
        yield held
        detail = f"{detail} #{case.pk}".strip() if case else detail
        StaffAction.objects.create(staff=staff, kind=kind, player=held, detail=detail, reason=reason)


def _close(case: Case | None, outcome: Kind) -> None:
    if case and not reports.close(case.pk, outcome):
        raise ValidationError(gettext("That report has been closed already. Open it to see what was done."))
