"""Daphne, on uvloop."""

import asyncio
import socket
import warnings
from typing import Any

import uvloop

# Daphne makes its event loop on import, and takes no factory, so only a policy can choose it.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

from daphne.server import Server, twisted_loop
from twisted.internet import endpoints, reactor

from tables.live import hub
from tables.live.messages import MAX_BYTES
from tienlen_site.asgi import application

from .daphne_limits import BoundedFactory, BoundedSocket
from .daphne_shortcuts import skip_logging


class SiteServer(Server):
    def __init__(self, listener: socket.socket) -> None:
        super().__init__(
            application,
            endpoints=["inherited"],
            signal_handlers=False,  # nothing is kept in memory, so there is nothing to wind down
            ready_callable=self._listen,
            websocket_max_message_size=MAX_BYTES,
            websocket_max_frame_size=MAX_BYTES,
            # A dead peer is noticed within one turn.
            ping_interval=5,
            ping_timeout=8,
        )
        self.endpoints: list[str] = []  # its own would take the socket for IPv4
        self._listener = listener

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if "text" in message:  # past four layers that have nothing to do
            protocol.sendMessage(message["text"].encode())
            return
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            await protocol.wait_for_the_client()

    def _listen(self) -> None:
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
    skip_logging()
    SiteServer(listener).run()
