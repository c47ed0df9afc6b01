"""Everything that clients were shown of one table, to be held against its record once it is over."""

import threading


class Witness:
    def __init__(self, table_id):
        self.table_id = table_id
        self.latest = {"version": 0}
        self.turns = 0
        self._states = []
        self._lock = threading.Lock()

    @property
    def version(self):
        return self.latest["version"]

    def see(self, state):
        with self._lock:
            self._states.append(state)
            if state["version"] > self.version:
                self.latest = state
                self.turns = state["turn"]["id"] if state["turn"] else self.turns

    def check(self, deals):
        """Each state that was shown is a position of the record: no move was lost, and no hand changed."""
        for state in self._states:
            where = f"table {self.table_id}, version {state['version']}"
            if not state["deal"]:
                continue
            deal = deals[state["deal"] - 1]
            # Every move uses up one turn id.
            earlier = sum(len(each["moves"]) for each in deals[: state["deal"] - 1])
            made = deal["moves"][: state["turn"]["id"] - 1 - earlier] if state["turn"] else deal["moves"]
            assert state["last"] == (made[-1] if made else None), f"a move was lost at {where}"
            played = {card for move in made for card in move["cards"]}
            hands = [set(hand) - played for hand in deal["hands"]]
            assert [seat["cards"] for seat in state["seats"]] == list(map(len, hands)), f"a move was lost at {where}"
            if you := state["you"]:
                assert set(you["hand"]) == hands[you["seat"]], f"a hand changed at {where}"
