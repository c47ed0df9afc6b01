"""Slow steps. The sweep sends each again until it has had its effect, so they may be lost or run twice."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from celery import shared_task
from django.db import Error

from . import database, reviews, services, sweep, thinking

logger = logging.getLogger(__name__)


@contextmanager
def riding_out_outages() -> Iterator[None]:
    try:
        database.drop_if_broken()
        yield
    except Error as error:
        logger.warning("A task waits for the database: %s", error)
        database.reconnect()


def at_low_priority(work: Callable[[], None]) -> None:
    thinking.thread.submit(riding_out_outages()(work)).result()


@shared_task(name=sweep.SETTLE)
def settle(table_id: str) -> None:
    with riding_out_outages():
        services.settle(table_id)


@shared_task(name=sweep.THINK)
def think(table_id: str) -> None:
    with riding_out_outages(), suppress(TimeoutError):
        services.move_bot(table_id, choose=thinking.choose_in_time)


@shared_task(name=reviews.TASK)
def review(review_id: int) -> None:
    at_low_priority(partial(reviews.make, review_id))
