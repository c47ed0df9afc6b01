"""Stores a small whole site, with the code of commit a30e7df. It made the files in format_1/, which must never change.

    git worktree add /tmp/format-1 a30e7df && cd /tmp/format-1 && make dev
    PYTHONPATH=. .venv/bin/python CHECKOUT/tests/upgrade/make_format_1.py sqlite CHECKOUT/tests/upgrade/format_1
    PYTHONPATH=. .venv/bin/python CHECKOUT/tests/upgrade/make_format_1.py postgresql CHECKOUT/tests/upgrade/format_1

Each run writes the database, as `backup` or `pg_dump` gives it, and what that release told each person of it.
"""

import json
import lzma
import os
import subprocess
import sys
import tempfile
import unicodedata
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import django
import pytest

SECRET_KEY = "a key for this fixture and for nothing else"
NAMES = [*(f"Người chơi {number}" for number in range(1, 10)), "Alan Ly", "AIan Ly", "Admin"]
COMBINING = unicodedata.normalize("NFD", "mật-khẩu-của-tôi")


def fill():
    from django.contrib.auth.models import Group
    from django.test import Client
    from tienlen_site.staff import actions

    from accounts.services import create_guest
    from tables import services
    from tables.history import reviews
    from tables.live import chat
    from tests.support.world import World, new_player
    from tienlen_site.maintenance import audit

    world = World(pytest.MonkeyPatch(), seed="format 1")
    players = [new_player(name) for name in NAMES]
    players[1].set_password(COMBINING)
    players[1].save()
    manager, guest = players[-1], create_guest()
    actions.set_role(
        new_player("Chủ nhà", is_staff=True, is_superuser=True), manager, group="Managers", reason="trusted"
    )
    assert Group.objects.get(name="Managers").user_set.exists()
    actions.adjust(manager, players[0], amount=1_234, reason="Lì xì", key=uuid4())

    tables = {}
    tables["settled"], _ = world.table(players[:4], stake=100)
    world.play(tables["settled"])
    reviews.ask(players[0], tables["settled"], 1)
    reviews.make(reviews.claim_next())
    tables["settled with bots"], _ = world.table([players[0], *players[4:6]], rules="southern", bots="easy")
    world.play(tables["settled with bots"])
    tables["closed"], _ = world.table(players[:1], stake=100, private=True)
    services.leave(players[0], tables["closed"])
    tables["owed"], _ = world.table(players[6:10], stake=100)
    world.play(tables["owed"], until=lambda state: state.session.winners)

    def in_mid_deal(state):
        return state.deal_number > 1 and state.turn and len(state.deal.moves) > 6 and state.player(state.mover).present

    tables["standard"], _ = world.table(players[:4], stake=1_000)
    tables["southern"], _ = world.table(players[4:6], stake=100, rules="southern", bots="expert")
    tables["a guest's"], _ = world.table([guest], bots="easy")
    for name in ("southern", "a guest's", "standard"):
        world.play(tables[name], until=in_mid_deal)
    chat.say(tables["standard"], players[0].pk, "Chào cả nhà!")
    chat.report(players[0], tables["standard"], chat.say(tables["standard"], players[1].pk, "<b>heo</b>")["id"])
    services.stop(tables["owed"])
    tables["waiting"], _ = world.table(players[9:11], stake=100)
    assert list(audit.faults()) == []

    people = {}
    for user in [*players, guest]:
        client = Client(HTTP_HOST="localhost")
        client.force_login(user)
        me = client.get("/api/me/").json()
        paths = ["/api/me/statement/", *([f"/api/tables/{me['table']}/"] if me["table"] else [])]
        if user == players[0]:
            paths += [f"/api/tables/{table_id}/record/" for table_id in tables.values()]
            paths += [f"/api/tables/{tables['settled']}/{part}" for part in ("", "deals/1/review/")]
        people[user.username] = {
            "session": client.session.session_key,
            "me": me,
            "ratings": client.get("/me/data/").json()["ratings"],
            "answers": {path: client.get(path).json() for path in paths},
        }
    return {"secret_key": SECRET_KEY, "tables": tables, "people": people}


def main(database, folder, fill=fill):
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(DJANGO_SETTINGS_MODULE="tienlen_site.settings", TIENLEN_ENV_FILE=os.devnull)
        os.environ.update(TIENLEN_DATA_DIR=str(data), TIENLEN_SECRET_KEY=SECRET_KEY, TIENLEN_TURN_SECONDS="3600")
        if database == "postgresql":
            from tests.faults.outages import own_postgres

            server = stack.enter_context(own_postgres())
            os.environ["DATABASE_URL"] = server.url
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        told = fill()
        if database == "postgresql":
            dump = ["pg_dump", "--inserts", "--no-owner", "-h", server.folder, "-U", "tienlen", "-f", data / "stored"]
            subprocess.run([*dump, "postgres"], check=True)
        else:
            call_command("backup", data / "stored")
        Path(folder, f"{database}.xz").write_bytes(lzma.compress((data / "stored").read_bytes()))
        Path(folder, f"{database}-answers.json.xz").write_bytes(lzma.compress(json.dumps(told).encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
