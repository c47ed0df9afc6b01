import asyncio

from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from plumbing.realtime import bus, subscriber


def test_a_subscription_that_breaks_as_a_room_opens_fails_no_socket_and_is_made_anew(redis, monkeypatch):
    monkeypatch.setattr(subscriber, "QUIET_SECONDS", 0.05)
    tables, heard = set(), []

    async def collide_once(pubsub, *channels):
        if bus.TOPIC_CHANNEL + "table" in channels and not collided:
            collided.append(pubsub)
            raise RuntimeError("read() called while another coroutine is already waiting for incoming data")
        await subscribe(pubsub, *channels)

    subscribe, collided = PubSub.subscribe, []
    monkeypatch.setattr(PubSub, "subscribe", collide_once)

    async def open_a_room():
        async with Redis.from_url(redis.url) as client, asyncio.timeout(30):
            listener = subscriber.Subscriber(client, tables, lambda *message: heard.append(message))
            running = asyncio.create_task(listener.run())

            async def until_heard(topic):
                tables.add(topic)
                await listener.follow(topic)
                while (topic, b"hello") not in heard:
                    await client.publish(bus.TOPIC_CHANNEL + topic, "hello")
                    await asyncio.sleep(0.02)

            await until_heard("first")
            await until_heard("table")
            running.cancel()

    asyncio.run(open_a_room())
    assert (len(collided), heard[-1]) == (1, ("table", b"hello"))
