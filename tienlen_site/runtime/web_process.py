"""A web process, on a socket that `serve` opened."""

import gc
import os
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
    else:
        _do_without("psycopg")  # which unfold loads wherever it is installed
    _do_without("OpenSSL")  # which Twisted does. TLS ends at a proxy.
    _do_without("cbor2")  # which autobahn does, for a protocol that daphne does not speak
    # Its C helpers take a tenth of a second to load, and `daphne_shortcuts` reads nearly every frame.
    os.environ.setdefault("AUTOBAHN_USE_NVX", "0")
    with lasting_objects():
        from . import daphne_server
    # Sockets need no views, so play comes back while they load.
    threading.Thread(target=_load_views, name="views", daemon=True).start()
    # The writer's thread gives the interpreter up at each query, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.001)
    # Each socket is hundreds of objects, and no move is made while they are all looked through.
    gc.set_threshold(5_000, 10, 20)
    daphne_server.serve(listener)


def _do_without(library: str) -> None:
    """Python's way to make an import fail."""
    sys.modules.setdefault(library, None)  # type: ignore[arg-type]


def _load_views() -> None:
    with lasting_objects():
        reverse("lobby")
