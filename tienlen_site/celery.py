"""The Celery app. Its worker runs the clock beside the task pool."""

import os
import warnings
from typing import Any

from celery import Celery, signals
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from .cli import SETTINGS
from .runtime.clock_step import ClockStep

os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS)
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every page
# Celery scolds root at length, because of pickled tasks. Only JSON is accepted here.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

RECONNECT_SECONDS = 0.25
SILENT_SECONDS = 2


class PromptConsumer(Consumer):
    """Celery waits longer after each failed try at Redis, up to 30 s, and has no setting for it."""

    def ensure_connected(self, conn: Any) -> Any:
        steady = dict.fromkeys(("interval_start", "interval_step", "interval_max"), RECONNECT_SECONDS)
        return super().ensure_connected(conn.ensure_connection(callback=maybe_shutdown, **steady))


app = Celery("tienlen")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.add_defaults(
    lambda: {
        "task_default_queue": "tienlen",
        "task_ignore_result": True,
        "task_publish_retry": False,  # the sweep sends a lost task again
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_transport_options": {
            # A failover can leave a connection open and silent. The last bounds the wait for a task.
            **dict.fromkeys(("socket_connect_timeout", "socket_timeout", "health_check_interval"), SILENT_SECONDS),
            # An acknowledgement that a failover swallowed would idle a task process for good. The sweep needs none.
            "ack_emulation": False,
            "interval_start": 0.2,
            "interval_max": 1,
        },
        # Redis serves the lowest first: payouts, then bots, then the rest.
        "task_routes": {"tables.settle": {"priority": 0}, "tables.think": {"priority": 3}, "*": {"priority": 6}},
        # Forked processes share the worker's memory. A pool of threads would stall the clock.
        "worker_pool_start_method": "fork",
        "worker_consumer": f"{__name__}:PromptConsumer",
        "worker_proc_alive_timeout": 60,
        "worker_prefetch_multiplier": 1,
        "worker_enable_remote_control": False,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "CELERY_DB_REUSE_MAX": 1_000,
    }
)
app.autodiscover_tasks(["accounts", "tables", "practice", "tienlen_site"])
app.steps["worker"].add(ClockStep)


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone where this signal has a receiver."""


@signals.celeryd_after_setup.connect
def hush_the_notice_of_a_new_default(**_: Any) -> None:
    """Celery repeats it whenever Redis goes away, although the choice is made above, and undoes an earlier filter."""
    warnings.filterwarnings("ignore", r"\s*In Celery 5.1 we introduced an optional breaking change")
