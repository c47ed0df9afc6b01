"""Daphne, on uvloop."""

import asyncio
import logging
import re
import socket
import time
import warnings
from typing import Any

import uvloop

# Daphne makes its event loop on import, and takes no factory, so only a policy can choose it.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

from daphne.server import Server, twisted_loop
from twisted.internet import endpoints, reactor
from twisted.logger import LogEvent, globalLogPublisher

from plumbing.realtime import hub
from tables.live.messages import MAX_BYTES
from tienlen_site.asgi import application

from .daphne_limits import BoundedFactory, BoundedSocket

logger = logging.getLogger(__name__)

REPEAT_SECONDS = 60


class TwistedsFaults:
    """Daphne discards Twisted's log, and with it the only word that the process has run out of files."""

    def __init__(self) -> None:
        self._said_at = float("-inf")

    def __call__(self, event: LogEvent) -> None:
        out_of_files = re.search("EMFILE|ENFILE", f"{event.get('log_format')} {event.get('acceptError')}")
        if (out_of_files or event.get("log_failure")) and time.monotonic() - self._said_at > REPEAT_SECONDS:
            self._said_at = time.monotonic()
            if out_of_files:
                logger.error("This process has run out of open files, and turns connections away. Raise `ulimit -n`.")
            else:
                logger.warning("A connection failed: %r", event["log_failure"].value)


class SiteServer(Server):
    def __init__(self, listener: socket.socket) -> None:
        super().__init__(
            application,
            endpoints=["inherited"],
            signal_handlers=False,  # nothing is kept in memory, so there is nothing to wind down
            ready_callable=self._listen,
            websocket_max_message_size=MAX_BYTES,
            websocket_max_frame_size=MAX_BYTES,
            # Pings are most of what an idle socket costs. No turn waits on them: a page reports its own silence.
            ping_interval=15,
            ping_timeout=8,
        )
        self.endpoints: list[str] = []  # its own would take the socket for IPv4
        self._listener = listener

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if "text" in message:  # past four layers that have nothing to do
            protocol.sendMessage(message["text"].encode())
            if protocol.drained:
                await protocol.drained
            return
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            await protocol.wait_for_the_client()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        """Daphne would leave a socket open once its consumer has given up on it."""
        queue = super().create_application(protocol, scope)
        if isinstance(protocol, BoundedSocket):
            self.connections[protocol]["application_instance"].add_done_callback(protocol.drop_unless_closing)
        return queue

    def _listen(self) -> None:
        globalLogPublisher.addObserver(TwistedsFaults())  # type: ignore[arg-type]
        self.ws_factory.protocol = BoundedSocket
        # Autobahn's timers round down to a whole second, so its default of 1 can reset a client at once.
        self.ws_factory.closeHandshakeTimeout = 10
        self.ws_factory.failByDrop = False  # or a message that is too long would end in a reset, with no close code
        self._listener.setblocking(False)
        adopted = endpoints.AdoptedStreamServerEndpoint(reactor, self._listener.fileno(), self._listener.family)
        adopted.listen(BoundedFactory(self)).addErrback(self.listen_error)
        self._listener.detach()
        twisted_loop.call_soon(hub.running)


def serve(listener: socket.socket) -> None:
    SiteServer(listener).run()
