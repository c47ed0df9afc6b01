"""Sending the tasks that belong to no table: the hourly one, mail and reviews."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from accounts import outbox
from tables import renaming, reviews

from .models import AuditRun

HOURLY = "site.hourly"
EVERY = timedelta(hours=1)
LOOK_EVERY_SECONDS = 60
REVIEWS_EVERY_SECONDS = 0.5


def is_due() -> bool:
    return not AuditRun.objects.filter(at__gt=timezone.now() - EVERY).exists()


class Chores:
    """The latest audit's time is the schedule, so a restart or a lost task skips no hour."""

    def __init__(self, enqueue: Callable[..., None]) -> None:
        self._enqueue = enqueue
        self._look_at = self._reviews_at = time.monotonic()

    def run(self) -> None:
        if time.monotonic() >= self._reviews_at:
            self._reviews_at = time.monotonic() + REVIEWS_EVERY_SECONDS
            if review_id := reviews.claim_next():
                self._enqueue(reviews.TASK, review_id)
            if outbox.any_due():
                self._enqueue(outbox.TASK)
            renaming.go_on()
        if time.monotonic() >= self._look_at:
            self._look_at = time.monotonic() + LOOK_EVERY_SECONDS
            if is_due():
                self._enqueue(HOURLY)
