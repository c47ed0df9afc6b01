"""A module that was released and has moved still imports by its old path, as the very same module."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "accounts.lookups": "plumbing.sql",
    "tables.api": "tables.web.api",
    "tables.audit": "tables.storage.audit",
    "tables.bus": "plumbing.bus",
    "tables.chat": "tables.live.chat",
    "tables.database": "plumbing.connection_care",
    "tables.escrow": "tables.storage.escrow",
    "tables.heartbeats": "tables.clock.heartbeats",
    "tables.live.upkeep": "tables.live.presence",
    "tables.markup": "tables.web.template_tags",
    "tables.metrics": "tables.clock.metrics",
    "tables.pages": "tables.web.pages",
    "tables.refusals": "tables.web.refusals",
    "tables.replays": "tables.history.replays",
    "tables.reviews": "tables.history.reviews",
    "tables.rows": "tables.storage.derived_rows",
    "tables.schemas": "tables.web.schemas",
    "tables.steps.clock": "tables.steps.automatic",
    "tables.store": "tables.storage.store",
    "tables.sweep": "tables.clock.sweep",
    "tables.thinking": "tables.clock.low_priority",
    "tables.timing": "tables.clock.timing",
    "tables.wire": "tables.web.client_view",
    "tienlen_site.audit": "tienlen_site.maintenance.audit",
    "tienlen_site.backups": "tienlen_site.maintenance.backups",
    "tienlen_site.cache": "tienlen_site.config.cache",
    "tienlen_site.chores": "tienlen_site.maintenance.schedule",
    "tienlen_site.demo": "tienlen_site.maintenance.demo",
    "tienlen_site.environment": "tienlen_site.config.environment",
    "tienlen_site.locations": "tienlen_site.config.locations",
    "tienlen_site.logs": "tienlen_site.config.logs",
    "tienlen_site.staff.exporting": "tienlen_site.staff.export_response",
    "tienlen_site.views.entrance": "accounts.entrance",
    "tienlen_site.views.errors": "tienlen_site.errors",
    "tienlen_site.views.health": "tienlen_site.maintenance.health",
    "tienlen_site.views.lobby": "tables.lobby.page",
    "tienlen_site.views.manifest": "tienlen_site.manifest",
    "tienlen_site.views.metrics": "tienlen_site.maintenance.metrics",
    "tienlen_site.views.profile": "tienlen_site.players.profile",
}
EMPTIED = {old.rpartition(".")[0] for old in MOVED}  # some of these packages are gone


class _Finder(Loader):
    """Python asks it last, so only about what has no file."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=name in EMPTIED) if name in MOVED or name in EMPTIED else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in MOVED:
            sys.modules[module.__name__] = import_module(MOVED[module.__name__])


sys.meta_path.append(_Finder())
