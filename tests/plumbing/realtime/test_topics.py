"""A kind of topic that is no table, on the real hub and Redis."""

import asyncio
from typing import NamedTuple

import pytest

from plumbing.realtime import bus, hub
from plumbing.realtime.room import Room


class Notice(NamedTuple):
    id: str
    version: int


class Board(Room):
    prefix, stored = "board:", {}

    def read(self):
        return self.stored[self.id]

    @classmethod
    def missed(cls, versions):
        return [cls.stored[id] for id in versions.keys() & cls.stored.keys()], versions.keys() - cls.stored.keys()

    def decode(self, published):
        return Notice(self.id, int(published))

    def messages(self, state, before):
        return lambda socket: state.version


class Reader(asyncio.Queue):
    user = None
    shut = asyncio.Queue.put_nowait

    def push(self, text, kind=None):
        self.put_nowait(text)


def test_a_socket_that_fails_is_closed_and_keeps_nothing_from_the_rest():
    class Failing(Reader):
        def push(self, text, kind=None):
            raise ValueError

    room, readers = Board("a"), [Reader(), Failing(), Reader()]
    room.sockets.update(dict.fromkeys(readers))
    room.take(Notice("a", 2))
    assert [reader.get_nowait() for reader in readers] == [2, 4500, 2]


@pytest.mark.usefixtures("redis")
def test_its_rooms_in_two_processes_hear_states_and_notes_once_and_catch_up(monkeypatch):
    monkeypatch.setattr(Board, "stored", {"a": Notice("a", 1), "b": Notice("b", 7)})

    async def follow():
        here, there = hub.Hub(), hub.Hub()
        readers, elsewhere = [Reader(), Reader()], Reader()
        room = await here.enter(Board, "a", readers[0])
        await there.enter(Board, "a", readers[1])
        await there.enter(Board, "b", elsewhere)

        async def heard():
            return [await reader.get() for reader in readers]

        assert await heard() == [1, 1]
        while bus.client().pubsub_numsub(bus.TOPIC_CHANNEL + room.topic)[0][1] < 2:
            await asyncio.sleep(0.01)
        bus.publish([bus.state_message(room.topic, version, str(version)) for version in (3, 2, 3)])
        assert await heard() == [3, 3]
        await here.tell(room, "xin chào")
        assert await heard() == ["xin chào"] * 2
        Board.stored["a"] = Notice("a", 4)  # and its message is lost
        assert await heard() == [4, 4]
        del Board.stored["a"]
        assert await heard() == [hub.UNAVAILABLE] * 2
        assert (elsewhere.get_nowait(), elsewhere.empty()) == (7, True)
        await here.exit(room, readers[0])
        assert here.rooms == {}

    asyncio.run(asyncio.wait_for(follow(), 30))


@pytest.mark.usefixtures("redis")
def test_a_hubs_tasks_end_at_whatever_moment_they_are_cancelled():
    async def left_running(steps):
        here = hub.Hub()
        here.every(0, here.census.renew)
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for _ in range(steps):
            await asyncio.sleep(0)
        for task in tasks:
            task.cancel()
        return (await asyncio.wait(tasks, timeout=5))[1]

    for steps in range(60):
        assert not asyncio.run(left_running(steps)), steps
