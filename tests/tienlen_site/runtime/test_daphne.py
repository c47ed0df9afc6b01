"""The names that a web process uses and its libraries do not promise, and frames that cannot take the short way."""

import inspect
import json
import re
import socket
import time
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from autobahn import util
from autobahn.websocket import protocol as autobahn
from daphne import http_protocol, ws_protocol
from twisted.internet import abstract, asyncioreactor, tcp
from twisted.web import http
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.support.site import ROOT

# By the source that must still hold each. A name that was only overridden would otherwise go quietly out of use.
NAMES = {
    asyncioreactor: ["callWithLogger, reader"],
    abstract: ["self.dataBuffer", "self._tempDataBuffer", "self.bufferSize"],
    tcp: ["def writeSomeData(", "return main.CONNECTION_LOST"],
    http: [".handleContentChunk", "self.requestFactory("],
    autobahn: [
        "pformat(",
        "self.data =",
        "self.current_frame =",
        "self.inside_message =",
        "self.autoPingTimeoutCall =",
        "self.failByDrop",
        "self.closeHandshakeTimeout",
    ],
    util: ["return hl("],
    ws_protocol: ["def check_timeouts(self)", "self.last_ping =", "self.path =", "self.application_queue ="],
    http_protocol: ["def process(self)", "protocol.requestFactory ="],
}
# Importing it would install a reactor.
SERVER_NAMES = [
    "twisted_loop =",
    "partial(self.handle_reply",
    ".check_timeouts()",
    "self.ws_factory =",
    "in self.endpoints",
]


def test_the_libraries_still_have_each_name():
    sources = [(inspect.getsource(module), names) for module, names in NAMES.items()]
    sources.append((Path(ws_protocol.__file__).with_name("server.py").read_text(), SERVER_NAMES))
    missing = [name for source, names in sources for name in names if name not in source]
    assert not missing, missing


@pytest.mark.parametrize("library", ["autobahn", "daphne", "django", "numba", "twisted"])
def test_each_library_whose_private_names_are_used_has_a_cap(library):
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert any(re.fullmatch(rf"{library}>=[\d.]+,<[\d.]+", each) for each in wanted)


def frame(data, opcode=Opcode.TEXT, *, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def chat(text):
    return json.dumps({"type": "chat", "text": text}, ensure_ascii=False).encode()


@pytest.fixture
def seat(site):
    _, [seated] = site.table([site.guest()])
    seated.receive("chat_history")
    seated.connection.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with closing(seated):
        yield seated


def write(seat, *pieces):
    for piece in pieces:
        seat.connection.socket.sendall(piece)
        time.sleep(0.005)  # so that each is likely to be read by itself


def test_a_message_arrives_whole_however_it_is_cut_into_frames_and_reads(seat):
    whole = frame(chat("cut"))
    for place in range(1, len(whole)):
        write(seat, whole[:place], whole[place:])
        assert seat.receive("chat", "error")["text"] == "cut"
    write(seat, frame(chat("one")) + frame(chat("two")))
    write(seat, frame(chat("three")[:9], fin=False), frame(b"", Opcode.PING), frame(chat("three")[9:], Opcode.CONT))
    assert [seat.receive("chat", "error")["text"] for _ in range(3)] == ["one", "two", "three"]


def test_messages_on_both_sides_of_each_size_of_frame_pass_both_ways(seat):
    for text in ["chặt heo", *("x" * size for size in range(1, 130))]:
        write(seat, frame(chat(text)))
        assert seat.receive("chat", "error")["text"] == text


@pytest.mark.parametrize(
    ("pieces", "code"),
    [
        ([frame(b'"\xff"')], 1007),
        ([Frame(Opcode.TEXT, chat("unmasked")).serialize(mask=False)], 1002),
        ([frame(b"{", fin=False), frame(chat("inside another"))], 1002),
    ],
    ids=["not UTF-8", "not masked", "inside another"],
)
def test_a_frame_that_breaks_the_protocol_closes_the_socket(seat, pieces, code):
    write(seat, *pieces)
    with pytest.raises(ConnectionClosed, match=str(code)):
        seat.receive("chat")
