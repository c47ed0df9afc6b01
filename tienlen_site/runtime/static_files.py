"""Serving what `assets` has collected."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from servestatic.asgi import FileServerASGI, ServeStaticASGI

CHUNK_BYTES = 64 * 1024
BY_PATH = "http.response.pathsend"


class StaticFiles:
    """Left alone, the library looks at every file on starting, and starts a thread for each that it reads."""

    def __init__(self) -> None:
        self._folder = ServeStaticASGI(
            None, settings.STATIC_ROOT, settings.STATIC_URL, autorefresh=True, immutable_file_test=_has_hash
        )
        self._found: dict[str, FileServerASGI] = {}

    def has(self, path: str) -> bool:
        if path not in self._found and path.startswith(settings.STATIC_URL):
            with suppress(OSError, ValueError):  # a name that no file can have
                if file := self._folder.find_file(path):
                    self._found[path] = FileServerASGI(file)
        return path in self._found

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await self._found[scope["path"]](scope | {"extensions": {BY_PATH: {}}}, receive, partial(_send_by_path, send))


async def _send_by_path(send: Any, event: dict[str, Any]) -> None:
    if event["type"] != BY_PATH:
        await send(event)
        return
    with Path(event["path"]).open("rb") as file:
        more = True
        while more:
            chunk = file.read(CHUNK_BYTES)
            more = len(chunk) == CHUNK_BYTES
            await send({"type": "http.response.body", "body": chunk, "more_body": more})


def _has_hash(path: str, url: str) -> bool:
    return re.search(r"\.[0-9a-f]{12}\.\w+$", url) is not None
