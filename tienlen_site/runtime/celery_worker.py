"""A worker: Celery, with the clock beside its task processes."""

import sys

from .start_up import lasting_objects


def run() -> None:
    # A payout gets the interpreter back from the audit within a millisecond.
    sys.setswitchinterval(0.001)
    with lasting_objects():
        from tienlen_site.celery import app

        app.loader.import_default_modules()
    # Not by Celery's command line, which loads an interactive shell's libraries.
    worker = app.Worker(quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True)
    worker.start()
    sys.exit(worker.exitcode)
