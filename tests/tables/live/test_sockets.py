"""The WebSocket, against the real `serve`."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.programs import wait_for
from tests.support.site import PASSWORD, Site, simple_move


def dealt(site, clients=None, **options):
    """The table's id, and its sockets from the leader round."""
    table_id, sockets = site.table(clients or [site.guest() for _ in range(4)], **options)
    [leader] = {socket.until(lambda state: state["turn"])["turn"]["seat"] for socket in sockets}
    return table_id, sockets[leader:] + sockets[:leader]


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    return closed.value.rcvd.code


@pytest.mark.parametrize("rules", ["standard", "southern"])
def test_four_sockets_play_each_other_and_agree_with_a_watcher(site, rules):
    clients = [site.player() for _ in range(4)]
    table_id, sockets = site.table(clients, stake=100, rules=rules)
    with ThreadPoolExecutor(5) as threads:
        *ends, watched = threads.map(lambda socket: socket.play_on(), [*sockets, site.stranger().socket(table_id)])
    assert [end | {"you": None} for end in ends] == [watched] * 4
    assert watched["seats"][watched["winner"]]["wins"] == 3
    assert [client.get("/api/me/")["balance"] for client in clients] == [
        10_000 + seat["net"] for seat in watched["seats"]
    ]


def test_bad_input_gets_its_code_changes_nothing_and_leaves_the_socket_open(site):
    table_id, [leader, follower, *_] = dealt(site)
    watcher, before = site.guest().socket(table_id), leader.state
    turn, hand, theirs = before["turn"]["id"], before["you"]["hand"], follower.state["you"]["hand"]

    def play(*cards, turn=turn):
        return json.dumps({"type": "play", "turn": turn, "cards": cards})

    malformed = ["", "not json", "[]", "null", b"{}", '{"type": "dance"}', '{"type": "pass"}', play(), play("1S")]
    malformed += [
        play("3S", "3s"),
        play(3),
        play("3S", turn="1"),
        play("3S", turn=True),
        '{"type": "seed", "seed": "00"}',
    ]
    malformed += [json.dumps({"type": "chat", "text": text}) for text in ("  ", "x" * 201, "\ud800", 5)]
    cases = [(leader, text, "bad_message") for text in malformed] + [
        (watcher, play("1S"), "bad_message"),
        (watcher, play("3S", turn=99), "not_seated"),
        (watcher, '{"type": "chat", "text": "play the 2"}', "not_seated"),
        (follower, play("3S", turn=10**15), "stale_turn"),
        (follower, play("3S"), "not_your_turn"),
        (leader, play("3S", theirs[0]), "not_in_hand"),
        (leader, play("3S", hand[-1]), "not_a_combo"),
        (leader, play(hand[-1]), "must_open"),
        (leader, json.dumps({"type": "pass", "turn": turn}), "must_lead"),
    ]
    for socket, text, code in cases:
        socket.connection.send(text)
        assert socket.receive("error")["code"] == code, text

    leader.connection.send(play(" 3s"))
    assert follower.receive("state", "error")["version"] == before["version"] + 1
    assert "Traceback" not in site.log


def test_a_move_sent_twice_has_one_effect(site):
    _, [leader, follower, *_] = dealt(site)
    version, move = leader.state["version"], simple_move(leader.state)
    leader.send(**move)
    leader.send(**move)
    assert leader.receive("error")["code"] == "stale_turn"
    assert leader.state["version"] == follower.receive("state")["version"] == version + 1


def test_4_kib_is_taken_and_more_closes_the_socket(site):
    _, [socket] = site.table([site.guest()])
    socket.connection.send('{"type": "ping"}'.ljust(4096))
    assert socket.receive("pong") == {"type": "pong"}
    socket.connection.send('{"type": "ping"}'.ljust(4097))
    assert close_code(socket) == 1009


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null", None])
def test_a_foreign_origin_is_refused(site, origin):
    client = site.guest()
    with pytest.raises(InvalidStatus, match="403"):
        client.socket(client.post("/api/tables/")["id"], origin=origin)


def test_an_unknown_table_says_so(site):
    socket = site.guest().socket("nosuchtabl")
    assert (socket.receive("error")["code"], close_code(socket)) == ("not_found", 4404)


def test_a_seats_first_seed_counts_unless_it_names_an_old_commitment(site):
    client = site.guest()
    table_id, [socket] = site.table([client])
    socket.send(type="seed", seed="11" * 32, commitment="00" * 32)
    socket.send(type="seed", seed="AB" * 32, commitment=socket.receive("state")["next_commitment"])
    socket.send(type="seed", seed="22" * 32)
    socket.send(type="ping")
    socket.receive("pong")
    assert socket.state["you"]["seed"] == "ab" * 32
    client.post(f"/api/tables/{table_id}/bots/", level="easy")
    socket.play_on(until=lambda state: state["deal"] == 2)
    assert (
        client.get(f"/api/tables/{table_id}/record/")["deals"][0]["shuffle"]["seeds"] == ["ab" * 32] + ["00" * 32] * 3
    )


def test_chat_reaches_the_seated_and_watchers_are_counted(site):
    table_id, sockets = site.table([site.guest(), site.guest()])
    watcher = site.stranger().socket(table_id)
    assert sockets[0].receive("watchers")["count"] == 1
    sockets[1].send(type="chat", text="  <b>cha\u0300o</b>\n" + "ệ" * 188)
    line = sockets[0].receive("chat")
    assert (line["seat"], line["text"]) == (1, "<b>chào</b> " + "ệ" * 188)
    watcher.send(type="ping")
    assert watcher.receive("chat", "pong")["type"] == "pong"


def test_signing_in_from_another_browser_gives_the_same_seat_and_hand(site):
    client = site.player()
    table_id, sockets = site.table([client, *(site.guest() for _ in range(3))])
    other = site.stranger().sign_in(client.name.upper()).socket(table_id)
    assert other.until(lambda state: state["turn"])["you"] == sockets[0].until(lambda state: state["turn"])["you"]


def test_signing_out_closes_that_sign_ins_sockets_and_a_new_password_closes_the_rest(site):
    first = site.player()
    table_id, [socket] = site.table([first])
    second, third = site.stranger().sign_in(first.name), site.stranger().sign_in(first.name)
    others = [second.socket(table_id), third.socket(table_id)]
    for each in (socket, *others):
        each.receive("state")

    first.send("POST", "/accounts/logout/")
    assert close_code(socket) == 4401
    others[0].send(type="ping")
    others[0].receive("pong")
    form = {"oldpassword": PASSWORD, "password1": "doi heo do", "password2": "doi heo do"}
    second.send("POST", "/accounts/password/change/", data=form)
    assert [close_code(each) for each in others] == [4401, 4401]


@pytest.fixture(scope="module")
def strict_site(tmp_path_factory):
    settings = {"TIENLEN_RATE_LIMITS": "true", "TIENLEN_TURN_SECONDS": "0.6", "TIENLEN_METRICS_TOKEN": "secret"}
    with Site(tmp_path_factory.mktemp("strict"), **settings) as running:
        yield running


def test_the_worker_times_a_turn_out_and_never_early(strict_site):
    clients = [strict_site.guest() for _ in range(4)]
    table_id, [socket, *_] = strict_site.table(clients[:3])
    before_the_deal = time.monotonic()
    clients[3].post(f"/api/tables/{table_id}/join/")
    last = socket.until(lambda state: state["last"])["last"]
    assert time.monotonic() - before_the_deal >= 0.6
    assert (last["cards"], last["by"]) == (["3S"], "timeout")


def test_messages_and_chat_are_rate_limited(strict_site):
    _, [pinger, talker] = strict_site.table([strict_site.guest(), strict_site.guest()])
    for _ in range(60):
        pinger.send(type="ping")
    answers = [pinger.receive("pong", "error").get("code") for _ in range(60)]
    assert (answers[:20], "rate_limited" in answers) == ([None] * 20, True)
    for _ in range(6):
        talker.send(type="chat", text="hello")
    assert [talker.receive("chat", "error").get("code") for _ in range(6)] == [None] * 5 + ["rate_limited"]


def test_metrics_need_their_token_and_count_sockets_tables_moves_and_lateness(strict_site, site):
    http = strict_site.stranger().http
    assert site.stranger().http.get("/metrics").status_code == 404
    assert (
        http.get("/metrics").status_code
        == http.get("/metrics", headers={"Authorization": "Bearer no"}).status_code
        == 401
    )
    _, sockets = strict_site.table([strict_site.guest() for _ in range(4)])
    sockets[0].send(type="back")
    _, [waiting] = strict_site.table([strict_site.guest()])

    def all_counted():
        families = text_string_to_metric_families(http.get("/metrics", headers={"Authorization": "Bearer secret"}).text)
        values = Counter()
        for sample in (sample for family in families for sample in family.samples):
            values[sample.name] += sample.value
        names = ["sockets", "tables", "move_seconds_count", "clock_lateness_seconds_count"]
        return all(values[f"tienlen_{name}"] for name in names) and values

    assert "tienlen_payouts_owed" in wait_for(all_counted)
    waiting.close()


def test_a_client_cannot_move_the_sites_urls_with_daphnes_header(site):
    table_id = site.guest().post("/api/tables/")["id"]
    socket = site.stranger().socket(table_id, additional_headers={"Daphne-Root-Path": "/elsewhere"})
    assert socket.receive("state")["id"] == table_id


def test_a_seat_gets_the_chat_so_far_on_connecting_and_a_watcher_does_not(site):
    client = site.guest()
    table_id, [socket] = site.table([client])
    assert socket.receive("chat_history")["lines"] == []
    socket.send(type="chat", text="chào")
    line = socket.receive("chat")
    assert client.socket(table_id).receive("chat_history")["lines"] == [line]
    watcher = site.guest().socket(table_id)
    watcher.send(type="ping")
    assert watcher.receive("chat_history", "pong")["type"] == "pong"
