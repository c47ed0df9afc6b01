"""A TCP relay on loopback whose connections can fall silent, as a failover leaves them: open, and never answered."""

import socket
import socketserver
import threading
from contextlib import suppress
from select import select


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), Connection)
        self.target_port, self.port = target_port, self.server_address[1]
        self.era = self.opened = 0
        self.is_cut = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def fail_over(self):
        """New connections work."""
        self.era += 1

    def cut(self):
        """Nor do new ones, until it is mended."""
        self.is_cut = True
        self.fail_over()

    def mend(self):
        self.is_cut = False


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, era = self.server, self.server.era
        relay.opened += 1
        if relay.is_cut:
            return
        with suppress(OSError):
            with socket.create_connection(("127.0.0.1", relay.target_port)) as target:
                ends = {self.request: target, target: self.request}
                while relay.era == era:
                    for source in select(list(ends), [], [], 0.05)[0]:
                        if not (data := source.recv(65_536)):
                            return
                        ends[source].sendall(data)
            while self.request.recv(65_536):
                pass
