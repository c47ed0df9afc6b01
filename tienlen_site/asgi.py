import os
from typing import Any

import django

from .cli import SETTINGS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS)
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from gatherings.live import presence  # noqa: E402
from tables.live import live_tables  # noqa: E402

from . import routing  # noqa: E402
from .runtime.load_shedding import PageHandler  # noqa: E402
from .runtime.static_files import StaticFiles  # noqa: E402

pages, static_files = PageHandler(), StaticFiles()


async def http(scope: Any, receive: Any, send: Any) -> None:
    await (static_files if static_files.has(scope["path"]) else pages)(scope, receive, send)


router = ProtocolTypeRouter({"http": http, "websocket": URLRouter(routing.websocket_urlpatterns)})


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne has no lifespan events, so the first request starts the periodic work.
    live_tables.running()
    presence.running()
    await router(scope, receive, send)
