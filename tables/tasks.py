"""Slow steps. The sweep sends each again until it has had its effect, so they may be lost or run twice."""

import fcntl
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial

from celery import shared_task
from django.conf import settings
from django.db import Error

from plumbing.db import long_connections
from plumbing.refusal import Refusal

from . import services
from .bots import expert_process, levels
from .clock import low_priority, sweep
from .history import reviews
from .storage import quarantine, store

logger = logging.getLogger(__name__)

LONGEST_REVIEW_SECONDS = 300


@contextmanager
def riding_out_outages() -> Iterator[None]:
    try:
        long_connections.drop_if_broken()
        yield
    except Error as error:
        logger.warning("A task waits for the database: %s", error)
        long_connections.reconnect()


def in_spare_time(work: Callable[[], None]) -> bool:
    """Do long work at a low priority, in only one of a worker's processes at a time. False if another is at it.

    The others are thus always free for payouts and bots.
    """
    with (settings.TIENLEN_DATA_DIR / "spare_time.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        low_priority.thread.submit(riding_out_outages()(work)).result()
    return True


@shared_task(name=sweep.SETTLE)
def settle(table_id: str) -> None:
    with riding_out_outages(), quarantine.on_failure(table_id):
        services.settle(table_id)


@shared_task(name=sweep.THINK)
def think(table_id: str) -> None:
    # No longer than until the task is sent again, so that a payout never waits long behind it.
    choose = partial(expert_process.ask, levels.choose, seconds=sweep.RETRY_MS / 1000)
    with riding_out_outages(), suppress(Refusal):
        # Elsewhere `normal` stands in for an expert that fails. At a preset table it would fail for ever.
        guard = quarantine.on_failure(table_id) if store.read(table_id).source else nullcontext()
        with guard, suppress(expert_process.Gone):
            services.move_bot(table_id, choose=choose)


@shared_task(name=reviews.TASK, time_limit=LONGEST_REVIEW_SECONDS)
def review(review_id: int) -> None:
    if expert_process.status() != "ready" or not in_spare_time(partial(reviews.make, review_id)):
        with riding_out_outages():
            reviews.put_off(review_id)
