from typing import Any

from django.urls import re_path

import gatherings.routing
import lobby.routing
import players.routing
import tables.routing


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


websocket_urlpatterns = [
    *tables.routing.websocket_urlpatterns,
    *gatherings.routing.websocket_urlpatterns,
    *players.routing.websocket_urlpatterns,
    *lobby.routing.websocket_urlpatterns,
    re_path("", no_such_socket),  # type: ignore[arg-type]
]
