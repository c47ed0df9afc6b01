"""Django imports this at start-up, and each page registers itself."""

from .staff.pages import audits, flows, log, players, reports, tables, transfers

__all__ = ["audits", "flows", "log", "players", "reports", "tables", "transfers"]
