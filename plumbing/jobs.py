"""Short work that a loop does every so often."""

import logging
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.db import Error

logger = logging.getLogger(__name__)


@dataclass
class Job:
    work: Callable[[], object]
    every_seconds: float
    due_at: float = float("-inf")

    def run_if_due(self) -> None:
        """Never raises, as it must hold up neither the other jobs nor the loop."""
        if time.monotonic() >= self.due_at:
            self.due_at = time.monotonic() + self.every_seconds
            try:
                self.work()
            except Exception as error:
                logger.warning("A job failed: %s", error, exc_info=not isinstance(error, Error | sqlite3.Error))
