import asyncio
import os
import re
from typing import Any

from django.conf import settings
from django.core.asgi import get_asgi_application
from servestatic import ServeStaticASGI

from .cli import SETTINGS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS)
django_application = get_asgi_application()

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import re_path  # noqa: E402

from tables.live import hub  # noqa: E402
from tables.live.consumer import TableConsumer  # noqa: E402

# Django gives each request a thread and a database connection, with no limit of its own.
_pages_at_once = asyncio.Semaphore(16)


async def pages(scope: Any, receive: Any, send: Any) -> None:
    hub.running()
    async with _pages_at_once:
        await django_application(scope, receive, send)


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def has_content_hash(path: str, url: str) -> bool:
    return re.search(r"\.[0-9a-f]{12}\.\w+$", url) is not None


application = ProtocolTypeRouter(
    {
        "http": ServeStaticASGI(
            pages, root=settings.STATIC_ROOT, prefix=settings.STATIC_URL, immutable_file_test=has_content_hash
        ),
        "websocket": URLRouter(
            [
                re_path(r"^ws/tables/(?P<table_id>[A-Za-z0-9]{1,40})/$", TableConsumer.as_asgi()),
                re_path("", no_such_socket),  # type: ignore[arg-type]
            ]
        ),
    }
)
