"""The whole audit."""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from ledger import audit as ledger_audit
from staff.models import AuditRun
from tables.storage import audit as tables_audit

logger = logging.getLogger(__name__)

FAULTS_KEPT = 100
REPLAYED_AGAIN_FOR = timedelta(hours=2)


def faults(replay_since: datetime | None = None) -> Iterator[str]:
    """Everything that is wrong with the books, as they stood at one instant."""
    with ledger_audit.snapshot():
        yield from ledger_audit.faults()
        yield from tables_audit.faults(replay_since)


def run_and_keep() -> AuditRun:
    """It replays only the sessions since the last clean run. `ledger_audit` replays them all."""
    runs = AuditRun.objects.values_list("at", flat=True)
    since = runs.filter(fault_count=0).order_by("at").last() or runs.order_by("at").first() or timezone.now()
    found = _with_any_failure(faults(replay_since=min(since, timezone.now()) - REPLAYED_AGAIN_FOR))
    kept = list(islice(found, FAULTS_KEPT))
    count = len(kept) + sum(1 for _ in found)
    return AuditRun.objects.create(fault_count=count, faults=kept)


def _with_any_failure(found: Iterator[str]) -> Iterator[str]:
    """Books that cannot be checked are a fault that staff must see."""
    try:
        yield from found
    except Exception as error:
        if isinstance(error, OperationalError | InterfaceError):
            raise
        logger.exception("The audit failed")
        yield f"The audit could not finish: {error!r}"
