"""On a server whose `send` waits, as ASGI allows and daphne's does not."""

import asyncio

import pytest

from tables.live.outbox import MOST_UNSENT_CHARACTERS, Outbox
from tables.live.room_consumer import RoomConsumer


class Wire:
    def __init__(self, *, clear):
        self.sent, self.clear = [], asyncio.Event()
        self.outbox = Outbox(self.send, stalled=pytest.fail)
        if clear:
            self.clear.set()

    async def send(self, event):
        await self.clear.wait()
        if event.get("text") == "gone":
            raise ConnectionResetError
        self.sent.append(event.get("text", event["type"]))

    def add(self, *texts):
        for text in texts:
            self.outbox.add({"type": "websocket.send", "text": text})


def test_a_send_that_does_not_wait_is_made_at_once():
    wire = Wire(clear=True)
    wire.add("a", "b")
    assert wire.sent == ["a", "b"]


def test_messages_keep_their_order_across_sends_that_wait():
    async def scene():
        wire = Wire(clear=False)
        wire.add("a", "b")
        await asyncio.sleep(0)
        wire.clear.set()
        wire.add("c")
        assert wire.sent == []
        await wire.outbox.close(30)
        wire.add("d")
        return wire.sent

    assert asyncio.run(scene()) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("clear", [True, False])
def test_a_client_that_has_gone_raises_nothing_in_its_room(clear):
    async def scene():
        wire = Wire(clear=clear)
        wire.add("a", "gone")
        wire.clear.set()
        await wire.outbox.close(30)
        return wire.sent

    assert asyncio.run(scene()) == ["a"]


def test_a_consumer_whose_client_stops_reading_ends_and_leaves_its_room():
    class Consumer(RoomConsumer):
        left = False

        async def connect(self):
            self.open = True

        async def disconnect(self, code=None):
            self.left = True

    async def scene():
        wire, consumer, events = Wire(clear=False), Consumer(), asyncio.Queue()
        events.put_nowait({"type": "websocket.connect"})
        running = asyncio.create_task(consumer({}, events.get, wire.send))
        await asyncio.sleep(0)
        pushed = 0
        while consumer.open:
            consumer.push("x" * 1024)
            pushed += 1024
            assert pushed < 2 * MOST_UNSENT_CHARACTERS
        wire.clear.set()
        await running
        return consumer.left, pushed > MOST_UNSENT_CHARACTERS

    assert asyncio.run(scene()) == (True, True)
