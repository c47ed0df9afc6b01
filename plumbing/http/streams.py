"""Streaming responses with backpressure. A slow reader holds no thread."""

import zlib
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.db import close_old_connections
from django.http import HttpRequest, StreamingHttpResponse

from plumbing.refusal import Refusal

from .rate_limits import address_of

THREADS = 2
MOST_AN_ADDRESS = 8  # at once, in one process

_threads = ThreadPoolExecutor(THREADS, "stream")
_open: Counter[str] = Counter()


def response(request: HttpRequest, parts: Iterator[bytes], content_type: str) -> StreamingHttpResponse:
    """Each part may be made on another thread, so none may leave a cursor open."""
    if _open[address := address_of(request)] >= MOST_AN_ADDRESS:
        raise Refusal("rate_limited")
    headers = {"Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        parts, headers["Content-Encoding"] = _zipped(parts), "gzip"
    return StreamingHttpResponse(_off_the_loop(parts, address), content_type=content_type, headers=headers)


def _zipped(parts: Iterable[bytes]) -> Iterator[bytes]:
    # Django's gzip would make each part of an async stream a file of its own, and browsers read only the first.
    zipper = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
    yield from map(zipper.compress, parts)
    yield zipper.flush()


async def _off_the_loop(parts: Iterator[bytes], address: str) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads a synchronous iterator to its end before it sends a byte."""
    following = sync_to_async(_next, thread_sensitive=False, executor=_threads)
    _open.update([address])
    try:
        while (part := await following(parts)) is not None:
            yield part
    finally:
        _open[address] -= 1
        if not _open[address]:
            del _open[address]


def _next(parts: Iterator[bytes]) -> bytes | None:
    try:
        return next(parts, None)
    finally:
        close_old_connections()
