"""Django's pages on a fixed number of lasting threads.

Left alone, Django starts a thread and opens a database connection for each request, however many there are,
and goes back and forth between that thread and the event loop at each middleware.
"""

import asyncio
import os
import re
from contextlib import AbstractAsyncContextManager, nullcontext
from contextvars import Context, copy_context
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase
from django.urls import Resolver404, resolve

THREADS = 16
HEALTH_THREADS = 2  # beside those, so that it answers however busy they are
EXPORT_THREADS = 2  # each is held for as long as its client takes to read
EXPORT = re.compile("/api/players/.+/deals/")
HASHING_THREADS = max(1, min(4, (os.cpu_count() or 1) // 2))


class PageHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._free = asyncio.Semaphore(THREADS)
        self._free_to_hash = asyncio.Semaphore(HASHING_THREADS)
        self._free_for_health = asyncio.Semaphore(HEALTH_THREADS)
        self._free_to_export = asyncio.Semaphore(EXPORT_THREADS)
        self._idle: list[Context] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        free = self._free_for_health if scope["path"] == "/healthz" else self._free
        async with self._share_of_slow_work(scope), free:
            thread = self._idle.pop() if self._idle else await asyncio.create_task(_new_thread(), context=Context())
            try:
                # A copy, so that nothing of one request is left for the next.
                await asyncio.create_task(super().__call__(scope, receive, send), context=thread.copy())
            finally:
                self._idle.append(thread)

    def _share_of_slow_work(self, scope: Any) -> AbstractAsyncContextManager[None]:
        if EXPORT.fullmatch(scope["path"]):
            return self._free_to_export
        return self._free_to_hash if _hashes_a_password(scope) else nullcontext()

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


def _hashes_a_password(scope: Any) -> bool:
    if scope["method"] != "POST" or scope["path"].startswith("/api/"):
        return False
    try:
        return hasattr(resolve(scope["path"]).func, "hashes_passwords")
    except Resolver404:
        return False


async def _new_thread() -> Context:
    """asgiref keeps one thread for as long as this is not exited, and Django's own inner one defers to it."""
    await ThreadSensitiveContext().__aenter__()
    return copy_context()
