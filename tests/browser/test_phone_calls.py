"""A call, a cut network and a restart, in each order. A lone player's hand waits through all of them."""

import time

import pytest
from playwright.sync_api import expect

from tests.faults.outages import family, kill
from tests.faults.relay import Relay
from tests.support.browsing import PHONE, as_client
from tests.support.programs import wait_for
from tests.support.site import Site

from .test_no_waiting import HIDE

TURN_SECONDS = 5
CUT_OFF = ["WebSocket", "ERR_"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("calls"), TIENLEN_TURN_SECONDS=str(TURN_SECONDS)) as running:
        yield running


def crash(site):
    kill(family(site.process.pid))
    site.process.wait()


def network_cut_then_restart(site, page, relay):
    relay.cut()
    time.sleep(1)
    crash(site)
    site.start()
    return relay.mend


def call_while_the_site_is_down(site, page, relay):
    crash(site)
    relay.cut()
    page.evaluate(HIDE, True)
    site.start()
    return relay.mend


def call_then_restart_and_reconnection_while_hidden(site, page, relay):
    relay.fail_over()  # so the page's word of the call is lost
    page.evaluate(HIDE, True)
    crash(site)
    site.start()
    expect(page.locator("#connection")).to_be_empty()
    return lambda: None


@pytest.mark.parametrize(
    "trouble", [network_cut_then_restart, call_while_the_site_is_down, call_then_restart_and_reconnection_while_hidden]
)
def test_no_move_is_made_for_a_lone_player(site, new_page, trouble):
    client, page = site.guest(), new_page(expected_errors=CUT_OFF, **PHONE)
    with Relay(site.port) as relay:
        table_id = client.post("/api/tables/")["id"]
        path = f"/api/tables/{table_id}/"
        as_client(page, client).goto(f"http://127.0.0.1:{relay.port}/tables/{table_id}/")
        page.click("#call-bots")
        page.wait_for_selector(".my-turn")
        # The turn starts afresh, however slowly the page came.
        page.evaluate(HIDE, True)
        wait_for(lambda: client.get(path)["paused"])
        page.evaluate(HIDE, False)
        before = wait_for(lambda: not (state := client.get(path))["paused"] and state)
        mend = trouble(site, page, relay)
        after = wait_for(lambda: ((state := client.get(path))["paused"] or state["last"] != before["last"]) and state)
        assert (after["paused"], after["turn"]["id"]) == (True, before["turn"]["id"])
        mend()
        page.evaluate(HIDE, False)
        wait_for(lambda: not client.get(path)["paused"])
        # With its player back, the clock runs as usual.
        wait_for(lambda: (state := client.get(path))["turn"]["id"] > before["turn"]["id"] and state)
        page.goto("about:blank")
