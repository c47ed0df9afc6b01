import logging
from collections.abc import Callable

from allauth.account.models import EmailConfirmation
from celery import shared_task
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.utils import timezone

from accounts.mail import outbox
from accounts.moderation import reports
from accounts.services import expire_guests
from players import invitations
from plumbing.db.batches import delete_in_batches
from staff import flows
from tables.chat import forget_old_lines
from tables.storage.store import is_outage
from tables.tasks import in_spare_time

from .maintenance import audit, daily_backups, schedule

logger = logging.getLogger(__name__)

LONGEST_RUN_SECONDS = 600


@shared_task(name=schedule.UPKEEP)
def upkeep() -> None:
    in_spare_time(_do_what_is_due)


def _do_what_is_due() -> None:
    _attempt(daily_backups.make_if_due)
    if schedule.is_due() and cache.add(schedule.UPKEEP, "running", LONGEST_RUN_SECONDS):
        for work in HOURLY:
            _attempt(work)


def _attempt(work: Callable[[], object]) -> None:
    """One that fails stops no other."""
    try:
        work()
    except Exception as error:
        logger.error("Upkeep failed at %s: %s", work.__name__, error, exc_info=not is_outage(error))


def _audit() -> None:
    if (run := audit.run_and_keep()).fault_count:
        logger.error("The audit found %d faults. The first: %s", run.fault_count, run.faults[0])


def _forget_expired_keys() -> None:
    delete_in_batches(EmailConfirmation.objects.all_expired())
    delete_in_batches(Session.objects.filter(expire_date__lt=timezone.now()))


HOURLY = (
    _audit,
    flows.fold,
    expire_guests,
    forget_old_lines,
    reports.forget_closed,
    invitations.forget_old,
    outbox.forget_failures,
    _forget_expired_keys,
)
