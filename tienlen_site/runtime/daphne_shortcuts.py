"""Ways past those layers of Twisted and autobahn that cost a move most. Anything unusual takes the libraries' own way.

These and `daphne_limits` use names that are not public, so the three libraries have a version cap, and
tests/tienlen_site/runtime/test_daphne.py holds each name.
"""

import struct
import time
from collections.abc import Callable
from typing import Any

from autobahn import util
from autobahn.websocket import protocol as autobahn
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import asyncioreactor

TEXT = 0x81  # the first byte of a frame that holds a whole text message
MASKED = 0x80
SHORT = 125  # the most bytes whose count fits in a frame's second byte
HEAD_BYTES = 6  # of a short frame from a client, with its mask
IDLE_SOCKETS, IDLE_PING_SECONDS = (b"/ws/lobby/", b"/ws/me/"), 40


def skip_logging() -> None:
    """Daphne discards Twisted's log, which is still given each read's context, and coloured reports of sockets."""

    def call(_: object, function: Callable[..., None], *arguments: Any) -> None:
        function(*arguments)

    vars(asyncioreactor)["callWithLogger"] = call
    vars(autobahn)["pformat"] = id
    vars(util)["hl"] = lambda *_, **__: ""


def _head(size: int) -> bytes:
    if size <= SHORT:
        return struct.pack("!BB", TEXT, size)
    return struct.pack("!BBH", TEXT, 126, size) if size <= 0xFFFF else struct.pack("!BBQ", TEXT, 127, size)


class QuickSocket(WebSocketProtocol):
    def dataReceived(self, data: bytes) -> None:
        size = len(data) - HEAD_BYTES
        if 0 < size <= SHORT and self._between_messages():
            mask = (data[2:HEAD_BYTES] * 32)[:size]
            payload = (int.from_bytes(data[HEAD_BYTES:]) ^ int.from_bytes(mask)).to_bytes(size)
            if (data[0], data[1]) == (TEXT, MASKED | size) and payload.isascii():
                self.onMessage(payload, isBinary=False)
                return
        super().dataReceived(data)

    def _between_messages(self) -> bool:
        """And with no ping unanswered, as autobahn takes any message for an answer."""
        return self.state == self.STATE_OPEN and not (
            self.data or self.current_frame or self.inside_message or self.autoPingTimeoutCall
        )

    def sendMessage(self, payload: bytes, isBinary: bool = False) -> None:
        """Never autobahn's own, which applies the limit on incoming messages to those that are sent."""
        # A state may arrive between a client's goodbye and the end of its connection.
        if self.state != self.STATE_OPEN:
            return
        transport, frame = self.transport, _head(len(payload)) + payload
        # Twisted would queue the frame and ask the event loop when the socket is writable. It nearly always is.
        sent = 0 if transport.dataBuffer or transport._tempDataBuffer else transport.writeSomeData(frame)
        if not isinstance(sent, int):
            self.dropConnection(abort=True)
        elif sent < len(frame):
            transport.write(frame[sent:])

    def check_timeouts(self) -> None:
        """Pings are most of what an idle socket costs, and nobody waits to hear that its peer is dead."""
        if not self.path.startswith(IDLE_SOCKETS) or time.time() - self.last_ping > IDLE_PING_SECONDS:
            super().check_timeouts()
