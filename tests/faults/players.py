"""Clients that keep playing whatever happens to the site, as a page does: they reconnect and try again."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
from websockets.exceptions import ConnectionClosed, InvalidMessage

from tests.support.programs import wait_for
from tests.support.site import is_my_turn

from . import books
from .witness import Witness

PATIENCE_SECONDS = 90
RETRY_SECONDS = 0.1
STAKE = 100


def ask(client, method, path, **body):
    """The site's answer, once it gives one."""

    def answer():
        try:
            response = client.send(method, path, json=body or None)
            if response.status_code != 503:
                return response.json() if response.status_code < 500 else response.raise_for_status()
        except httpx.TransportError:
            pass
        time.sleep(RETRY_SECONDS)
        return None

    return wait_for(answer, PATIENCE_SECONDS)


def open_table(client, **options):
    # Where an answer was lost, asking again is refused, and the refusal names the table.
    answer = ask(client, "POST", "/api/tables/", **options)
    return answer["table"] if answer.get("code") == "already_seated" else answer["id"]


def play(client, witness, choose, until):
    """Move whenever it is the client's turn, up to a state that meets `until`."""
    heard_at = time.monotonic()
    while True:
        assert time.monotonic() < heard_at + PATIENCE_SECONDS, f"table {witness.table_id} cannot be reached"
        shown = witness.version
        try:
            with closing(client.socket(witness.table_id, open_timeout=PATIENCE_SECONDS)) as socket:
                while True:
                    message = socket.receive("state", "error", seconds=PATIENCE_SECONDS)
                    if message["type"] == "state":
                        assert message["version"] >= shown, f"table {witness.table_id} went back in time"
                        heard_at, shown = time.monotonic(), message["version"] + 1
                        witness.see(message)
                        if until(message):
                            return message
                    elif message["code"] == "stale_turn":
                        continue
                    else:
                        assert message["code"] == "unavailable", message
                        time.sleep(RETRY_SECONDS)
                    if socket.state and is_my_turn(socket.state):
                        socket.send(**choose(socket.state))
        except (ConnectionClosed, InvalidMessage, OSError):
            time.sleep(RETRY_SECONDS)


class Party:
    """Four accounts that play one paid session after another. With `leaver`, the clock plays one seat of each."""

    def __init__(self, clients, dice, *, rules, leaver):
        self.clients, self.dice, self.rules, self.leaver = clients, dice, rules, leaver
        self.sessions = []
        self.last_session = threading.Event()
        self.abandoned = threading.Event()

    @property
    def progress(self):
        """Rises with each move."""
        witness, _ = self.sessions[-1] if self.sessions else (Witness(""), None)
        return len(self.sessions), witness.latest.get("deal", 0), (witness.latest.get("turn") or {}).get("id", 0)

    def run(self):
        while not self.last_session.is_set():
            seated = self.dice.sample(self.clients, len(self.clients))
            witness = Witness(open_table(seated[0], stake=STAKE, rules=self.rules))
            for client in seated[1:]:
                assert "you" in ask(client, "POST", f"/api/tables/{witness.table_id}/join/")
            if self.leaver:
                ask(seated[-1], "POST", f"/api/tables/{witness.table_id}/leave/")
            self.sessions.append((witness, seated))
            with ThreadPoolExecutor(len(seated)) as threads:
                seats = [threads.submit(self._take_seat, client, witness) for client in seated]
            for seat in seats:
                seat.result()

    def check(self):
        """Returns how many moves were made."""
        nets, moves = {client: {} for client in self.clients}, []
        for witness, seated in self.sessions:
            path = f"/api/tables/{witness.table_id}/"
            wait_for(lambda path=path: ask(self.clients[0], "GET", path)["status"] == "settled", PATIENCE_SECONDS)
            deals = ask(self.clients[0], "GET", f"{path}record/")["deals"]
            witness.check(deals)
            moves += [move for deal in deals for move in deal["moves"]]
            for seat, client in enumerate(seated):
                nets[client][witness.table_id] = books.net(deals, seat, STAKE)
        assert "timeout" not in {move["by"] for move in moves}, "an outage cost somebody a turn"
        for client in self.clients:
            books.check_wallet(client, STAKE, nets[client])
        return len(moves)

    def _take_seat(self, client, witness):
        try:
            play(client, witness, self._choose, lambda state: state["ending"] or self.abandoned.is_set())
        except BaseException:
            self.abandoned.set()
            self.last_session.set()
            raise

    def _choose(self, state):
        if not self.last_session.is_set():
            time.sleep(self.dice.uniform(0, 0.06))
        # By chance, so that a lost move would not simply be made again.
        if legal := self.dice.sample(state["you"]["legal"], min(4, len(state["you"]["legal"]))):
            return {"type": "play", "turn": state["turn"]["id"], "cards": max(legal, key=len)}
        return {"type": "pass", "turn": state["turn"]["id"]}
