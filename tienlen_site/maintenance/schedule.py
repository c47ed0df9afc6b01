"""What the clock does beside the sweep: sending the tasks that belong to no table, and short jobs of its own."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from accounts.mail import outbox
from gatherings import clock as gatherings
from gatherings import tallies
from plumbing.db import checkpoints
from plumbing.jobs import Job
from practice.challenges import par
from staff.models import AuditRun
from tables.history import reviews
from tables.storage import renaming

logger = logging.getLogger(__name__)

UPKEEP = "site.upkeep"
SET_BACK_SECONDS = 3


def is_due() -> bool:
    now = timezone.now()
    last_hour = (now - AuditRun.EVERY, now + timedelta(seconds=SET_BACK_SECONDS))
    return not AuditRun.objects.filter(at__range=last_hour).exists()


class Chores:
    """The latest audit's time is the schedule, so a restart or a lost task skips no hour."""

    def __init__(self, enqueue: Callable[..., None]) -> None:
        self._enqueue = enqueue
        self._date_offset = time.time() - time.monotonic()
        self._jobs = [
            Job(gatherings.GatheringClock().run, gatherings.EVERY_SECONDS),
            # The task finds out what is due, as a look at the backups' disk could hang the clock.
            Job(lambda: self._enqueue(UPKEEP), 60),
            Job(self._send_review, 0.5),
            Job(self._send_par, 1),
            Job(self._send_mail, 0.5),
            Job(renaming.go_on, 0.5),
            Job(tallies.catch_up, 2),
            Job(self._notice_a_date_set_back, 1),
            Job(checkpoints.make, 2),
        ]

    def run(self) -> None:
        for job in self._jobs:
            job.run_if_due()

    def _send_review(self) -> None:
        if review_id := reviews.claim_next():
            self._enqueue(reviews.TASK, review_id)

    def _send_par(self) -> None:
        if challenge_id := par.claim_next():
            self._enqueue(par.TASK, challenge_id)

    def _send_mail(self) -> None:
        if outbox.any_due():
            self._enqueue(outbox.TASK)

    def _notice_a_date_set_back(self) -> None:
        """Rate limits would count what now lies in the future, and not forget it."""
        before, self._date_offset = self._date_offset, time.time() - time.monotonic()
        if before - self._date_offset > SET_BACK_SECONDS:
            logger.warning("The date was set back by %d s.", before - self._date_offset)
            cache.clear()
