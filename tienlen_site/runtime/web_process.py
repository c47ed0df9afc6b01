"""A web process, on a socket that `serve` opened."""

import gc
import socket
import sys
import threading
from collections.abc import Sequence

from django.conf import settings
from django.db import connection
from django.urls import reverse

from tienlen_site.config import locations

from .start_up import lasting_objects


def run(listener: socket.socket, hosts: Sequence[str]) -> None:
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *hosts]
    if connection.vendor == "postgresql":
        connection.settings_dict["OPTIONS"].setdefault("pool", locations.POOL)
    with lasting_objects():
        from . import daphne_server
    # Sockets need no views, so play comes back while they load.
    threading.Thread(target=_load_views, name="views", daemon=True).start()
    # The writer's thread gives the interpreter up at each query, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.001)
    # Each socket is hundreds of objects, and no move is made while they are all looked through.
    gc.set_threshold(5_000, 10, 20)
    daphne_server.serve(listener)


def _load_views() -> None:
    with lasting_objects():
        reverse("lobby")
