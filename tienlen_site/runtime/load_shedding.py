"""Load shedding for HTTP: Django runs on a fixed pool of threads, and a request that cannot wait its turn gets a 503.

Left alone, Django starts a thread and opens a database connection for each request, however many there are,
and goes back and forth between that thread and the event loop at each middleware and signal.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import Context
from io import BytesIO
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.db import close_old_connections
from django.http import HttpResponseBase
from django.urls import Resolver404, resolve

from plumbing.http import streams
from tienlen_site import errors
from tienlen_site.maintenance import health

# With the sockets' five threads, these are as many as PostgreSQL's pool has connections.
THREADS = 19
HEALTH, METRICS = "/healthz", "/metrics"
MONITORING_THREADS = 2
HASHING_THREADS = max(1, min(4, (os.cpu_count() or 1) // 2))
PAGE_THREADS = THREADS - MONITORING_THREADS - streams.THREADS - HASHING_THREADS
MOST_WAITING = 256


class Busy(Exception):
    pass


class Lane:
    """Lets a few requests in at a time. The rest wait in order, but not in any number and not for ever."""

    def __init__(self, width: int, *, patience_seconds: float) -> None:
        self._free = asyncio.Semaphore(width)
        self._patience = patience_seconds
        self._waiting = 0

    @asynccontextmanager
    async def turn(self, receive: Any) -> AsyncIterator[None]:
        """Raises Busy, or RequestAborted as soon as a client that waits has gone."""
        await (self._wait(receive) if self._free.locked() else self._free.acquire())
        try:
            yield
        finally:
            self._free.release()

    async def _wait(self, receive: Any) -> None:
        if self._waiting >= MOST_WAITING:
            raise Busy
        self._waiting += 1
        let_in, gone = asyncio.create_task(self._free.acquire()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((let_in, gone), timeout=self._patience, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._waiting -= 1
            has_turn, has_gone = let_in.done(), gone.done()
            let_in.cancel()
            gone.cancel()
        if has_turn and has_gone:
            self._free.release()
        if has_gone or not has_turn:
            raise RequestAborted if has_gone else Busy


class PageHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._pages = Lane(PAGE_THREADS, patience_seconds=10)
        self._monitoring = Lane(MONITORING_THREADS, patience_seconds=10)
        self._hashing = Lane(HASHING_THREADS, patience_seconds=30)
        self._threads = ThreadPoolExecutor(THREADS - streams.THREADS, "page")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            with await self.read_body(receive) as body:
                async with self._lane_for(scope).turn(receive):
                    response = await self._answer(scope, body)
                # Outside the lane, as a client may read slowly.
                await (
                    self._stream(response, receive, send) if response.streaming else self.send_response(response, send)
                )
        except RequestAborted:
            pass
        except Busy:
            await self.send_response(errors.too_busy(ASGIRequest(scope, BytesIO())), send)

    def _lane_for(self, scope: Any) -> Lane:
        if scope["path"] in (HEALTH, METRICS):
            return self._monitoring
        return self._hashing if _hashes_a_password(scope) else self._pages

    async def _answer(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        context = Context()  # a new one, so that nothing of one request is left for the next
        answer = asyncio.wrap_future(self._threads.submit(context.run, self._respond, scope, body))
        try:
            return await asyncio.shield(answer)
        except asyncio.CancelledError:
            await asyncio.wait([answer])  # a thread cannot be stopped, so the request keeps its place
            raise

    async def _stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        streaming = asyncio.create_task(self.send_response(response, send))
        gone = asyncio.ensure_future(receive())
        gone.add_done_callback(lambda _: streaming.cancel())
        await asyncio.wait([streaming])
        gone.cancel()
        if not streaming.cancelled():
            streaming.result()

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refused = self.create_request(scope, body)
        if request and scope["path"] == HEALTH:
            request.urlconf = health.__name__  # type: ignore[attr-defined]  # so that it waits for no view to load
        response = refused if request is None else self.get_response(request)
        assert response is not None
        if response.streaming:
            close_old_connections()
        else:
            response.close()
        return response


def _hashes_a_password(scope: Any) -> bool:
    if scope["method"] != "POST" or scope["path"].startswith("/api/"):
        return False
    try:
        return hasattr(resolve(scope["path"]).func, "hashes_passwords")
    except Resolver404:
        return False
