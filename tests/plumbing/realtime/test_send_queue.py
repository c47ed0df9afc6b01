import asyncio

import pytest

from plumbing.realtime.consumer import RoomConsumer
from plumbing.realtime.send_queue import MOST_UNSENT_CHARACTERS, SendQueue


class Wire:
    def __init__(self, *, clear):
        self.sent, self.clear = [], asyncio.Event()
        self.queue = SendQueue(self.send, give_up=lambda: self.sent.append("given up"))
        if clear:
            self.clear.set()

    async def send(self, event):
        await self.clear.wait()
        if event.get("text") == "gone":
            raise ConnectionResetError
        self.sent.append(event.get("text", event["type"]))

    async def add(self, *texts):
        for text in texts:
            self.queue.add({"type": "websocket.send", "text": text}, "state" if text.startswith("state") else None)
        await asyncio.sleep(0)


@pytest.mark.parametrize(
    ("clear", "sent"),
    [(True, ["state 1", "a", "state 2", "b", "state 3", "c"]), (False, ["state 1", "a", "b", "state 3", "c"])],
)
def test_messages_keep_their_order_and_only_a_slow_reader_skips_states(clear, sent):
    async def scene():
        wire = Wire(clear=clear)
        await wire.add("state 1", "a")
        await wire.add("state 2", "b", "state 3")
        wire.clear.set()
        await wire.add("c")
        await wire.queue.close(30)
        return wire.sent

    assert asyncio.run(scene()) == sent


@pytest.mark.parametrize("clear", [True, False])
def test_a_client_that_has_gone_raises_nothing_in_its_room(clear):
    async def scene():
        wire = Wire(clear=clear)
        await wire.add("a", "gone")
        wire.clear.set()
        await wire.queue.close(30)
        return wire.sent

    assert asyncio.run(scene()) == ["a", "given up"]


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
            await asyncio.sleep(0)
            pushed += 1024
            assert pushed < 2 * MOST_UNSENT_CHARACTERS
        wire.clear.set()
        await running
        return consumer.left, pushed > MOST_UNSENT_CHARACTERS

    assert asyncio.run(scene()) == (True, True)
