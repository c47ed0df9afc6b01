"""More requests than a web process can answer."""

import asyncio
import json
import threading

import pytest
from django.http import HttpResponse

from tienlen_site.runtime import load_shedding
from tienlen_site.runtime.load_shedding import Lane, PageHandler


class Request:
    def __init__(self, handler, path, language="en", *, method="GET", host="localhost"):
        self.events, self.sent = asyncio.Queue(), []
        self.events.put_nowait({"type": "http.request"})
        headers = [(b"accept-language", language.encode()), (b"host", host.encode())]
        scope = {"type": "http", "method": method, "path": path, "headers": headers}
        self.done = asyncio.create_task(handler(scope, self.events.get, self._send))

    async def _send(self, event):
        self.sent.append(event)

    async def answer(self):
        await self.done
        head, body = self.sent
        return head["status"], dict(head["headers"]).get(b"Retry-After"), body["body"].decode()


class OneAtATime(PageHandler):
    """Each page is made when the test says."""

    def __init__(self, patience_seconds=30):
        super().__init__()
        self._pages = Lane(1, patience_seconds=patience_seconds)
        self.begun, self.go_on = [], asyncio.Event()

    async def _answer(self, scope, body):
        self.begun.append(scope["path"])
        await self.go_on.wait()
        return HttpResponse()


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


def test_a_request_whose_client_has_gone_is_never_begun_and_the_rest_keep_their_order():
    async def scene():
        handler = OneAtATime()
        requests = [Request(handler, f"/{name}") for name in "abcd"]
        await settle()
        requests[1].events.put_nowait({"type": "http.disconnect"})
        await requests[1].done
        handler.go_on.set()
        await asyncio.gather(*(each.done for each in requests))
        return handler.begun

    assert asyncio.run(scene()) == ["/a", "/c", "/d"]


def test_past_a_full_queue_requests_are_told_to_come_back_but_not_monitors():
    async def scene():
        handler = OneAtATime()
        waiting = [Request(handler, "/") for _ in range(1 + load_shedding.MOST_WAITING)]
        await settle()
        answers = [await Request(handler, "/api/me/").answer(), await Request(handler, "/", "vi").answer()]
        waiting += [Request(handler, path) for path in ("/healthz", "/metrics")]
        await settle()
        assert handler.begun == ["/", "/healthz", "/metrics"]
        handler.go_on.set()
        await asyncio.gather(*(each.done for each in waiting))
        assert len(handler.begun) == len(waiting)
        return answers

    api, page = asyncio.run(scene())
    assert api[:2] == page[:2] == (503, b"5")
    assert json.loads(api[2]).items() >= {"code": "unavailable", "why": "busy"}.items()
    assert "Trang đang quá đông" in page[2]


@pytest.mark.parametrize("too_long", [0, 0.01])
def test_a_request_that_has_waited_too_long_is_turned_away_and_takes_no_place_with_it(too_long):
    async def scene():
        handler = OneAtATime(too_long)
        first = Request(handler, "/a")
        await settle()
        status, *_ = await Request(handler, "/b").answer()
        handler.go_on.set()
        await first.done
        await Request(handler, "/c").done
        return status, handler.begun

    assert asyncio.run(scene()) == (503, ["/a", "/c"])


def test_a_request_that_daphne_gives_up_keeps_its_place_and_its_body_until_its_thread_is_free():
    begun, go_on, bodies = threading.Semaphore(0), threading.Event(), []

    class Slow(PageHandler):
        def _respond(self, scope, body):
            begun.release()
            go_on.wait()
            bodies.append(body.read())
            return HttpResponse()

    async def scene():
        handler = Slow()
        handler._pages = Lane(1, patience_seconds=0.05)
        first = Request(handler, "/a")
        await asyncio.to_thread(begun.acquire)
        first.done.cancel()
        second = Request(handler, "/b")
        await asyncio.wait([second.done], timeout=10)
        go_on.set()
        await asyncio.wait([first.done])
        return (await second.answer())[0]

    assert (asyncio.run(scene()), bodies) == (503, [b""])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("asked", "status"), [({"method": "POST"}, 403), ({"host": "elsewhere.example"}, 400)])
def test_health_asked_wrongly_gets_the_sites_own_error_page(asked, status):
    async def scene():
        return await Request(PageHandler(), "/healthz", **asked).answer()

    answered, _, page = asyncio.run(scene())
    assert (answered, "<html" in page) == (status, True)
