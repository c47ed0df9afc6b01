import os
from typing import Any

import django

from .cli import SETTINGS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS)
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import re_path  # noqa: E402

from gatherings.live import presence  # noqa: E402
from gatherings.live.consumer import GatheringConsumer  # noqa: E402
from tables.live import live_tables  # noqa: E402
from tables.live.consumer import TableConsumer  # noqa: E402

from .lobby import LobbyConsumer  # noqa: E402
from .notices import NoticeConsumer  # noqa: E402
from .runtime.page_threads import PageHandler  # noqa: E402
from .runtime.static_files import StaticFiles  # noqa: E402

django_application, static_files = PageHandler(), StaticFiles()


async def pages(scope: Any, receive: Any, send: Any) -> None:
    live_tables.running()
    await (static_files if static_files.has(scope["path"]) else django_application)(scope, receive, send)


async def sockets(scope: Any, receive: Any, send: Any) -> None:
    live_tables.running()
    presence.running()
    await socket_routes(scope, receive, send)


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


socket_routes = URLRouter(
    [
        re_path(r"^ws/tables/(?P<table_id>[A-Za-z0-9]{1,40})/$", TableConsumer.as_asgi()),
        re_path(r"^ws/gatherings/(?P<gathering_id>[A-Za-z0-9]{1,40})/$", GatheringConsumer.as_asgi()),
        re_path(r"^ws/lobby/$", LobbyConsumer.as_asgi()),
        re_path(r"^ws/me/$", NoticeConsumer.as_asgi()),
        re_path("", no_such_socket),  # type: ignore[arg-type]
    ]
)
application = ProtocolTypeRouter({"http": pages, "websocket": sockets})
