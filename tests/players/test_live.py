"""Programs, blocks and invitations, against the real `serve`."""

import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.site import ROOT

EXAMPLE = ROOT / "examples" / "bot.py"


def test_the_example_bot_is_short_and_plays_a_whole_session(site):
    assert len(EXAMPLE.read_text().splitlines()) < 60
    program = site.player().program()
    ran = subprocess.run(
        [sys.executable, EXAMPLE, site.url, program.token], capture_output=True, text=True, timeout=120
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    table_id = ran.stdout.split("/")[4]
    deals = program.get(f"/api/tables/{table_id}/record/")["deals"]
    assert {move["by"] for deal in deals for move in deal["moves"] if move["seat"] == 0} == {"player"}
    assert program.get(f"/api/tables/{table_id}/")["ending"] == "won"
    assert len(program.send("GET", f"/api/players/{program.name}/deals/").text.splitlines()) == len(deals)


@pytest.mark.parametrize("how", ["revoke", "token", "suspend"])
def test_a_programs_socket_closes_when_its_token_ends(site, how):
    owner = site.player()
    program = owner.program()
    table_id, [socket] = site.table([program])
    assert socket.receive("state")["you"]["seat"] == 0
    if how == "suspend":
        code = f"User.objects.filter(username='{owner.name}').update(is_active=False)"
        site.manage("shell", "-c", code).check_returncode()
    else:
        owner.post(f"/api/me/programs/{program.name}/{how}/")
    for each in (socket, program.socket(table_id)):
        with pytest.raises(ConnectionClosed, match="4401"):
            each.receive("never")


def test_a_blocked_players_chat_and_invitations_never_arrive(site):
    blocker, pest, friend = clients = [site.player() for _ in range(3)]
    table_id, sockets = site.table(clients)
    inbox = blocker.socket("", at="me")
    assert inbox.receive("state")["invitations"] == []
    blocker.post(f"/api/players/{pest.name}/block/")
    for client, socket in zip((pest, friend), sockets[1:], strict=True):
        socket.send(type="chat", text=client.name)
        while sockets[2].receive("chat")["text"] != client.name:
            pass
        client.post(f"/api/players/{blocker.name}/follow/")
        client.post(f"/api/players/{blocker.name}/invite/", table=table_id)
    assert sockets[0].receive("chat")["text"] == friend.name
    assert [call["name"] for call in inbox.receive("state")["invitations"]] == [friend.name]


@pytest.mark.parametrize("how", ["token", "revoke"])
def test_the_example_bot_takes_a_link_and_fails_plainly_when_its_token_ends(site, how):
    owner, host = site.player(), site.guest()
    program = owner.program()
    table_id, [socket] = site.table([host], private=True)
    command = [sys.executable, EXAMPLE, site.url, program.token, f"{site.url}/tables/{table_id}/#terms"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as bot:
        socket.until(lambda state: state["seats"][1])
        owner.post(f"/api/me/programs/{program.name}/{how}/")
        _, said = bot.communicate(timeout=60)
    assert (bot.returncode, "Traceback" in said, "revoked" in said) == (1, False, True), said
