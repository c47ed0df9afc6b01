"""A real table page whose socket the test plays the server for, to show positions that chance would seldom deal."""

import json

from msgspec.structs import replace

from tables.engine.rules import RULE_SETS
from tables.engine.session import new_terms
from tables.state import Player, TableState, Turn
from tables.web import serializers

from .browsing import as_client


class ScriptedTable:
    def __init__(self, site, page, rules="standard", client=None, scoring="winner", size=4):
        client = client or site.guest()
        terms = new_terms(scoring, size)
        self.page, self.rules = as_client(page, client), RULE_SETS[rules].under(terms)
        self.sent, self.sockets, self.is_dead = [], [], False
        self.state = TableState(
            id=client.post("/api/tables/", rules=rules, private=True, scoring=scoring, size=size)["id"],
            status="playing",
            stake=0,
            rules=rules,
            private=True,
            seats=tuple(Player(name, user=seat) for seat, name in enumerate(["An", "Bình", "Chi", "Dũng"][:size])),
            terms=terms,
            deal_number=1,
            next_secret=bytes(32),
        )
        page.route_web_socket("**/ws/tables/**", self._accept)
        page.goto(f"{site.url}/tables/{self.state.id}/")

    def _accept(self, socket):
        self.sockets.append(socket)
        socket.on_message(self._hear)

    def _hear(self, text):
        if self.is_dead:
            return
        message = json.loads(text)
        if message["type"] == "ping":
            self.push(type="pong")
        elif message["type"] not in ("seed", "pause_if_silent"):
            self.sent.append(message)

    def until(self, condition):
        for _ in range(600):
            if value := condition():
                return value
            self.page.wait_for_timeout(30)
        raise AssertionError("waited in vain")

    def push(self, **message):
        self.until(lambda: self.sockets)[-1].send(json.dumps(message))

    def say(self, *, seat, text, id):
        self.push(type="chat", seat=seat, name=self.state.player(seat).name, author=f"author{seat}", text=text, id=id)

    def tell(self, **fields):
        self.state = replace(self.state, version=self.state.version + 1, **fields)
        self.push(**serializers.view(self.state, 0, 0))

    def show(self, deal, *, ms_left=15_000, **fields):
        version = self.state.version + 1
        self.tell(deal=deal, turn=Turn(version, 0, ms_left), **fields)
        self.page.wait_for_selector(f"#table[data-turn='{version}']")
