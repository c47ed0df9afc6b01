"""Frames, through the real server. What it does with a slow or a bad client is in tests/faults/."""

import json
import socket
import time
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode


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
