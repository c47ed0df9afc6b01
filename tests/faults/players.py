"""Clients that keep playing whatever happens to the site, as a page does: they reconnect and try again."""

import threading
import time
from collections import Counter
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


class Group:
    """People who play one session after another, until they are told that it is the last."""

    def __init__(self, clients, dice):
        self.clients, self.dice = clients, dice
        self.sessions = []
        self.last_session = threading.Event()
        self.abandoned = threading.Event()

    @property
    def progress(self):
        """Rises with each move."""
        return len(self.sessions), sum(witness.turns for witness, _ in self.sessions[-2:])

    def play_at(self, tables):
        """Each is a witness, and the clients in the order of their seats."""
        self.sessions += tables
        with ThreadPoolExecutor(len(self.clients)) as threads:
            seats = [threads.submit(self._take_seat, each, witness) for witness, seated in tables for each in seated]
        for seat in seats:
            seat.result()

    def records(self):
        """Each session's witness, seats and deals, once all that was seen of it has been checked."""
        for witness, seated in self.sessions:
            path = f"/api/tables/{witness.table_id}/"
            wait_for(lambda path=path: ask(self.clients[0], "GET", path)["status"] == "settled", PATIENCE_SECONDS)
            deals = ask(self.clients[0], "GET", f"{path}record/")["deals"]
            witness.check(deals)
            assert "timeout" not in {move["by"] for deal in deals for move in deal["moves"]}, "an outage cost a turn"
            yield witness, seated, deals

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


class Party(Group):
    """Accounts that play paid sessions, four at a time. With `leaver`, the clock plays one seat of each."""

    def __init__(self, clients, dice, *, leaver=False, **game):
        super().__init__(clients, dice)
        self.leaver, self.game = leaver, game
        self.for_places = game.get("scoring") == "places"
        self.buy_in_stakes = books.BUY_IN_STAKES_FOR_PLACES if self.for_places else books.BUY_IN_STAKES

    def run(self):
        while not self.last_session.is_set():
            seated = wait_for(self._four_who_can_pay, PATIENCE_SECONDS)
            witness = Witness(open_table(seated[0], stake=STAKE, **self.game))
            for client in seated[1:]:
                assert "you" in ask(client, "POST", f"/api/tables/{witness.table_id}/join/")
            if self.leaver:
                ask(seated[-1], "POST", f"/api/tables/{witness.table_id}/leave/")
            self.play_at([(witness, seated)])

    def check(self):
        """Returns how many moves were made."""
        nets, moves = {client: {} for client in self.clients}, 0
        for witness, seated, deals in self.records():
            moves += sum(len(deal["moves"]) for deal in deals)
            for seat, client in enumerate(seated):
                nets[client][witness.table_id] = (books.paid if self.for_places else books.net)(deals, seat, STAKE)
        for client in self.clients:
            books.check_wallet(client, STAKE, nets[client], self.buy_in_stakes)
        return moves

    def socket_path(self):
        return f"tables/{self.sessions[-1][0].table_id}"

    def _four_who_can_pay(self):
        able = [each for each in self.clients if ask(each, "GET", "/api/me/")["balance"] >= self.buy_in_stakes * STAKE]
        return len(able) >= 4 and self.dice.sample(able, 4)


class Club(Group):
    """A gathering at two tables, whose host starts each round as soon as the last is over."""

    def __init__(self, clients, dice):
        super().__init__(clients, dice)
        terms = {"rules": "southern", "scoring": "cards", "size": len(clients) // 2, "length": 3}
        self.path = f"/api/gatherings/{clients[0].post('/api/gatherings/', name='Tết', **terms)['id']}/"
        self.members = {client.post(f"{self.path}join/")["you"]: client for client in clients}
        self.rounds = 0

    def run(self):
        while not self.last_session.is_set():
            self.rounds += 1
            # Where an answer was lost, asking again is refused.
            ask(self.clients[0], "POST", f"{self.path}round/")
            tables = [table for table in self._gathering()["tables"] if table["round"] == self.rounds]
            seated = [[self.members[player["member"]] for player in table["players"]] for table in tables]
            assert sum(map(len, seated)) == len(self.clients), f"round {self.rounds} left somebody out"
            self.play_at([(Witness(table["id"]), clients) for table, clients in zip(tables, seated, strict=True)])
            wait_for(lambda: self.abandoned.is_set() or self._gathering()["status"] == "open", PATIENCE_SECONDS)

    def check(self):
        """Returns how many moves were made."""
        scores, moves = Counter(), 0
        for _, seated, deals in self.records():
            moves += sum(len(deal["moves"]) for deal in deals)
            scores.update({client: books.paid(deals, seat, 1) for seat, client in enumerate(seated)})
        standings = {each["id"]: (each["score"], each["sessions"]) for each in self._gathering()["members"]}
        assert standings == {member: (scores[client], self.rounds) for member, client in self.members.items()}
        return moves

    def socket_path(self):
        return self.path.removeprefix("/api/").strip("/")

    def _gathering(self):
        return ask(self.clients[0], "GET", self.path)
