"""Against the real `serve`."""

from datetime import UTC, datetime

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.site import Site

SHORT = {"rules": "southern", "scoring": "cards", "length": 1}


def gathering(clients, **body):
    id = clients[0].post("/api/gatherings/", name="Tết", **SHORT, **body)["id"]
    for client in clients[1:]:
        client.post(f"/api/gatherings/{id}/join/")
    return id, [client.socket(id, at="gatherings") for client in clients]


def own_table(state):
    return next(member["table"] for member in state["members"] if member["id"] == state["you"])


def test_members_hear_each_change_and_the_chat_and_a_watcher_only_the_changes(site):
    host, friend = site.guest(), site.guest()
    id, [first, second] = gathering([host, friend])
    watcher = site.stranger().socket(id, at="gatherings")
    first.send(type="chat", text=" chào   cả nhà ")
    assert second.receive("chat")["text"] == "chào cả nhà"
    watcher.send(type="chat", text="me too")
    assert watcher.receive("chat", "chat_history", "error")["code"] == "not_seated"
    second.send(type="pass", turn=1)
    assert second.receive("error")["code"] == "bad_message"
    assert len(friend.socket(id, at="gatherings").receive("chat_history")["lines"]) == 1
    friend.post("/api/me/name/", name="Út")
    assert watcher.until(lambda state: state["members"][1]["name"].startswith("Út ("))["you"] is None
    host.post(f"/api/gatherings/{id}/remove/", member=second.state["you"])
    assert second.until(lambda state: state["removed"])["you"] is None


def test_a_socket_to_no_gathering_is_closed_as_not_found(site):
    socket = site.guest().socket("abcdefghjk", at="gatherings")
    with pytest.raises(ConnectionClosed, match="4404"):
        socket.receive("state")


def test_a_tournament_goes_on_through_kills_of_the_worker_and_the_web_process(tmp_path):
    with Site(tmp_path) as site:
        client = site.player()
        now = datetime.now(UTC).isoformat()
        id, [socket] = gathering([client], bots="easy", size=2, rounds=2, starts_at=now, public=True)
        for number, victim in enumerate(("celery", "daphne"), 1):
            table = own_table(socket.until(lambda state, number=number: state["round"] == number))
            client.socket(table).play_on(until=lambda state: state["status"] != "playing")
            for process in site.children(victim):
                process.kill()
                process.wait(10)
            site.wait_until_healthy()
            socket = client.socket(id, at="gatherings")
        end = socket.until(lambda state: state["status"] == "ended")
        played = [client.get(f"/api/tables/{table['id']}/")["seats"][0]["points"] for table in end["tables"]]
        assert (end["members"][0]["score"], end["members"][0]["sessions"], len(played)) == (sum(played), 2, 2)
