import logging

from allauth.account.models import EmailConfirmation
from celery import shared_task
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.utils import timezone

from accounts import outbox, reports
from accounts.services import expire_guests
from plumbing.batches import delete_in_batches
from tables.live.chat import forget_old_lines
from tables.tasks import in_spare_time

from .maintenance import audit, daily_backups, schedule
from .players import invitations
from .staff import flows

logger = logging.getLogger(__name__)

LONGEST_RUN_SECONDS = 600


@shared_task(name=schedule.HOURLY)
def hourly() -> None:
    in_spare_time(_audit_and_tidy)


def _audit_and_tidy() -> None:
    if not schedule.is_due() or not cache.add(schedule.HOURLY, "running", LONGEST_RUN_SECONDS):
        return
    run = audit.run_and_keep()
    if run.fault_count:
        logger.error("The audit found %d faults. The first: %s", run.fault_count, run.faults[0])
    daily_backups.make_if_due()
    flows.fold()
    expire_guests()
    forget_old_lines()
    reports.forget_closed()
    invitations.forget_old()
    outbox.forget_failures()
    delete_in_batches(EmailConfirmation.objects.all_expired())
    delete_in_batches(Session.objects.filter(expire_date__lt=timezone.now()))
