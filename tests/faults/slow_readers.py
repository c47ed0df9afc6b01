"""Clients on a link that carries far less than they are sent."""

import socket
import threading
from contextlib import contextmanager, suppress


def narrow_connection(site):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(60)
    connection.connect(("127.0.0.1", site.port))
    return connection


def narrow_socket(site, path, cookies=""):
    """It answers nothing by itself."""
    connection = narrow_connection(site)
    connection.sendall(
        f"GET /ws/{path}/ HTTP/1.1\r\nHost: 127.0.0.1:{site.port}\r\nOrigin: {site.url}\r\nCookie: {cookies}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
    )
    assert connection.recv(12) == b"HTTP/1.1 101"
    return connection


@contextmanager
def slow_reader(site, find_path, bytes_a_second=500):
    """A watcher who connects again whenever it is dropped. Gives a list of how much each read brought."""
    over, reads = threading.Event(), []

    def read():
        while not over.wait(0.2):
            with suppress(OSError, AssertionError, LookupError), narrow_socket(site, find_path()) as connection:
                connection.settimeout(1)
                while not over.wait(0.2) and (data := connection.recv(bytes_a_second // 5)):
                    reads.append(len(data))

    (thread := threading.Thread(target=read)).start()
    try:
        yield reads
    finally:
        over.set()
        thread.join()
