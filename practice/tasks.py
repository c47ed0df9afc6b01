from contextlib import suppress
from functools import partial

from celery import shared_task

from tables.bots import expert_process
from tables.tasks import LONGEST_REVIEW_SECONDS, in_spare_time

from .challenges import par


@shared_task(name=par.TASK, time_limit=LONGEST_REVIEW_SECONDS)
def work_out_par(challenge_id: str) -> None:
    """It is sent again until it has had its effect."""
    with suppress(expert_process.Gone):
        in_spare_time(partial(par.work_out, challenge_id))
