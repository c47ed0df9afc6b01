"""Long answers, made a part at a time and no faster than they are read."""

import zlib
from collections.abc import AsyncIterator, Iterable, Iterator

from asgiref.sync import sync_to_async
from django.http import HttpRequest, StreamingHttpResponse


def response(request: HttpRequest, parts: Iterator[bytes], content_type: str) -> StreamingHttpResponse:
    headers = {"Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        parts, headers["Content-Encoding"] = _zipped(parts), "gzip"
    return StreamingHttpResponse(_off_the_loop(parts), content_type=content_type, headers=headers)


def _zipped(parts: Iterable[bytes]) -> Iterator[bytes]:
    # Django's gzip would make each part of an async stream a file of its own, and browsers read only the first.
    zipper = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
    yield from map(zipper.compress, parts)
    yield zipper.flush()


async def _off_the_loop(parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads a synchronous iterator to its end before it sends a byte."""
    following = sync_to_async(lambda: next(parts, None))
    while (part := await following()) is not None:
        yield part
