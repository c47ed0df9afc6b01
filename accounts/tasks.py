import logging
import threading

from celery import shared_task
from django.db import Error, connection

from .mail import outbox

logger = logging.getLogger(__name__)

_sending = threading.Lock()


@shared_task(name=outbox.TASK)
def send_mail() -> None:
    """On a thread of its own, so that a mail server that hangs keeps no payout or bot from this process."""
    if _sending.acquire(blocking=False):
        threading.Thread(target=_empty_the_outbox, name="mail", daemon=True).start()


def _empty_the_outbox() -> None:
    try:
        outbox.send_due()
    except Error as error:
        logger.warning("Mail waits for the database: %s", error)
    finally:
        _sending.release()
        connection.close()
