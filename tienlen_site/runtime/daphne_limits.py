"""Bounds on what any one client can make daphne hold. Its own queues grow without limit, in both directions."""

import asyncio
import json
import socket
import struct
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.web.http import HTTPChannel

MOST_UNREAD_MESSAGES = 1_000
# Both are small, as what is in them can no longer be skipped, and a ping waits behind it.
MOST_UNSENT_BYTES = KERNEL_SEND_BUFFER = 16 * 1024
STALLED_SECONDS = 30
# The site has no use for these, and daphne would let any client move its URLs or raise an error with them.
IGNORED_HEADERS = ("daphne-root-path", "sec-websocket-protocol")

# Django refuses smaller excesses itself, on a connection that stays usable.
MOST_BODY_BYTES = 64 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE
_TOO_LARGE = json.dumps({"code": "bad_request", "message": "The request is too large."}).encode()
_TOO_LARGE_HEAD = b"HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"


def _text_frame(payload: bytes) -> bytes:
    """RFC 6455, section 5.2."""
    if (size := len(payload)) <= 125:
        return struct.pack("!BB", 0x81, size) + payload
    return (struct.pack("!BBH", 0x81, 126, size) if size <= 0xFFFF else struct.pack("!BBQ", 0x81, 127, size)) + payload


class BoundedSocket(WebSocketProtocol):
    drained: "asyncio.Future[None] | None" = None  # there is one while the client has a backlog

    def onOpen(self) -> None:
        super().onOpen()
        self.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_SEND_BUFFER)
        self.transport.setTcpNoDelay(True)
        self.transport.bufferSize = MOST_UNSENT_BYTES
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, streaming=True)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < MOST_UNREAD_MESSAGES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def sendMessage(self, payload: bytes, isBinary: bool = False) -> None:
        """Writes the frame directly. autobahn's own applies the limit on incoming messages to outgoing ones too."""
        # A state may arrive between a client's goodbye and the end of its connection.
        if self.state != self.STATE_OPEN:
            return
        transport, frame = self.transport, _text_frame(payload)
        # Twisted would queue the frame and ask the event loop when the socket is writable. It nearly always is.
        sent = 0 if transport.dataBuffer or transport._tempDataBuffer else transport.writeSomeData(frame)
        if not isinstance(sent, int):
            self.dropConnection(abort=True)
        elif sent < len(frame):
            transport.write(frame[sent:])

    def drop_unless_closing(self, _: object) -> None:
        if self.state == self.STATE_OPEN:
            self.dropConnection(abort=True)

    def pauseProducing(self) -> None:
        """Twisted calls this when the send buffer is full. Reading stops too, so the next ping times out."""
        if self.drained is None:
            self.drained = asyncio.get_event_loop().create_future()
            self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self.transport.resumeProducing()
        self.stopProducing()

    def stopProducing(self) -> None:
        if self.drained and not self.drained.done():
            self.drained.set_result(None)
        self.drained = None


class BoundedRequest(WebRequest):
    _received = 0
    _readable: asyncio.Event | None = None

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments, parsePOSTFormSubmission=False)  # Django does

    def process(self) -> Any:
        for header in IGNORED_HEADERS:
            self.requestHeaders.removeHeader(header)
        return super().process()

    def handleContentChunk(self, data: bytes) -> None:
        """Twisted would store a body of any size before Django saw it."""
        self._received += len(data)
        if self._received <= MOST_BODY_BYTES:
            super().handleContentChunk(data)
        elif not self.transport.disconnecting:
            self.transport.write(_TOO_LARGE_HEAD % len(_TOO_LARGE) + _TOO_LARGE)
            self.channel.loseConnection()

    async def wait_for_the_client(self) -> None:
        """Between two chunks of a streamed answer."""
        if self.channel is None or self.finished:
            return
        if self._readable is None:
            self._readable = asyncio.Event()
            self._readable.set()
            self.registerProducer(self, streaming=True)
        try:
            async with asyncio.timeout(STALLED_SECONDS):
                await self._readable.wait()
        except TimeoutError:
            self.transport.abortConnection()

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()

    def pauseProducing(self) -> None:
        if self._readable:
            self._readable.clear()

    def resumeProducing(self) -> None:
        if self._readable:
            self._readable.set()

    stopProducing = resumeProducing


class BoundedChannel(HTTPChannel):
    def resetTimeout(self) -> None:
        """A whole request must arrive within Twisted's minute, which each byte would otherwise begin again."""


class BoundedFactory(HTTPFactory):
    protocol = BoundedChannel

    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = BoundedRequest
        return protocol
