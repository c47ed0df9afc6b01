import asyncio

from redis.asyncio import Redis

from tables import bus
from tables.live import subscriber


def test_a_subscription_that_breaks_as_a_room_opens_fails_no_socket_and_is_made_anew(redis, monkeypatch):
    monkeypatch.setattr(subscriber, "QUIET_SECONDS", 0.05)
    tables, heard = set(), []

    async def collide(channel):
        raise RuntimeError("read() called while another coroutine is already waiting for incoming data")

    async def open_a_room():
        async with Redis.from_url(redis.url) as client, asyncio.timeout(30):
            listener = subscriber.Subscriber(client, tables, lambda *message: heard.append(message))
            running = asyncio.create_task(listener.run())
            while listener._pubsub is None:
                await asyncio.sleep(0.01)
            listener._pubsub.subscribe = collide
            tables.add("table")
            await listener.follow("table")
            while not heard:
                await client.publish(bus.TABLE_CHANNEL + "table", "hello")
                await asyncio.sleep(0.02)
            running.cancel()

    asyncio.run(open_a_room())
    assert heard[0] == ("table", b"hello")
