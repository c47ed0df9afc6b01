"""The whole audit."""

from collections.abc import Iterator
from itertools import islice

from ledger import audit as ledger_audit
from tables import audit as tables_audit

from .models import AuditRun

FAULTS_KEPT = 100


def faults() -> Iterator[str]:
    """Everything that is wrong with the books, as they stood at one instant."""
    with ledger_audit.snapshot():
        yield from ledger_audit.faults()
        yield from tables_audit.faults()


def run_and_keep() -> AuditRun:
    found = faults()
    kept = list(islice(found, FAULTS_KEPT))
    count = len(kept) + sum(1 for _ in found)
    return AuditRun.objects.create(fault_count=count, faults=kept)
