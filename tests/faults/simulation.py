"""Many tables on a fake clock, through the real services, sweep and database, with every mishap drawn from one seed."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import product

from django.db import connection

from accounts.services import create_guest
from plumbing.refusal import Refusal
from tables import services, timing
from tables.bots import levels
from tables.clock import heartbeats, sweep
from tables.engine.combos import combos_in
from tables.engine.deal import PASS, legal_plays
from tables.engine.games import GAMES
from tables.engine.rules import RULE_SETS
from tables.engine.session import new_terms
from tables.engine.shuffle import NO_SEED, Shuffle
from tables.engine.terms import House
from tables.models import Heartbeat, Table
from tables.state import decode
from tables.steps import pausing, play
from tables.storage import store
from tests.support.world import TASKS, new_player, seed_secrets

from .crashes import crash_after
from .evenings import Evenings

TABLES_AT_ONCE = 6
LEAST_ROUNDS, MOST_ROUNDS = 350, 5_000
ENDED = ("settled", "closed")
# Whose heartbeat goes on, and whether the web's is the first to come after the gap.
GAPS = list(product([heartbeats.CLOCK, heartbeats.WEB, "neither"], [False, True]))
# A run goes on until it has met each of these.
WANTED = {
    *("won", "abandoned", "stopped", "timeout", "bot", "chop out of turn", "stale_turn", "stale cache"),
    *("crash", "race", "task lost", "task twice", "left a started table", "paid", "rated"),
    *("paid for place", "paid for cards", "paid for chop", "paid for leftovers", "small table"),
    *("paused", "took a bot's seat", "a host's round", "the clock's round", "scored", "ended in mid-round"),
    *GAPS,
}


def holds_a_chop(hand):
    return any(list(combos_in(hand, shape)) for shape in RULE_SETS["southern"].cuts_in)


class Simulation:
    def __init__(self, world, monkeypatch, seed):
        self.world, self.dice, self.met = world, random.Random(seed), Counter()
        self.users = [new_player() for _ in range(24)] + [create_guest() for _ in range(4)]
        self.history = defaultdict(list)  # each table's committed states, as far as they were seen
        self.live = {}
        self._turn_began = {}
        self._gap_ended = 0
        self._sent = []  # moves that may arrive again, or late
        self._sweeps = [world.sweep, self._new_sweep()]
        self._racing = False
        self.evenings = Evenings(world, self.dice, self.met)
        self.users += self.evenings.users[:2]  # who may be seated elsewhere when a round starts

        seed_secrets(monkeypatch, self.dice, self._secret)
        # How the expert thinks is not at stake here, and it is slow to load.
        monkeypatch.setattr(levels, "choose", lambda level, view, seed: levels.choose_quickly(level, view))
        self._commit_together = store.commit_together
        for name in ("change", "commit_together"):
            monkeypatch.setattr(store, name, partial(self._lose_a_race, getattr(store, name)))

    def run(self):
        for number in range(MOST_ROUNDS):
            if number >= LEAST_ROUNDS and self.met.keys() >= WANTED:
                break
            self._round()
        assert self.met.keys() >= WANTED, f"never met {WANTED - self.met.keys()}"
        # Everyone goes home, and the clock alone must bring each table to its end.
        for _ in range(MOST_ROUNDS):
            if not self.live:
                return
            self.world.pass_time(timing.pace().turn)
            self._look()
        raise AssertionError(f"these tables never ended: {list(self.live.values())}")

    def _round(self):
        self._attempt(self._move, crashes=0.03, within=12)
        self._attempt(self._sweep, crashes=0.02, within=10)
        if self._chance(0.7) and (len(self.live) < TABLES_AT_ONCE or self._tables("waiting")):
            self._attempt(self._sit_down, crashes=0.2, within=30)
        for mishap, chance in ((self._leave, 0.02), (self._walk_out, 0.004), (self._stop, 0.008)):
            if self._chance(chance):
                self._attempt(mishap, crashes=0.2, within=10)
        if self._chance(0.25):
            self._attempt(self.evenings.go_on, crashes=0.3, within=40)
        if self._chance(0.03):
            self._gap()
            self._look()
        tasks, self.world.tasks[:] = list(self.world.tasks), []
        for task, table_id in tasks:
            fate = self.dice.choice(["task lost", "task late", "task twice", "task once"])
            self.met[fate] += 1
            if fate in ("task once", "task twice"):
                self._attempt(partial(TASKS[task], table_id), crashes=0.4, within=90 if task == sweep.SETTLE else 5)
            if fate in ("task late", "task twice"):
                self.world.tasks.append((task, table_id))

    def _attempt(self, action, *, crashes, within):
        with crash_after(self.dice.randrange(within) if self._chance(crashes) else 10**6) as crash, suppress(Refusal):
            action()
        if crash.happened:
            self.met["crash"] += 1
            if action == self._sweep:
                self._sweeps[self._sweeps.index(self.world.sweep)] = self._new_sweep()
        self._look()

    def _lose_a_race(self, write, *arguments):
        """Between a step's reading of its table and its write, others get in first."""
        if not self._racing and not connection.in_atomic_block and self._chance(0.1):
            self._racing = True
            try:
                self.met["race"] += 1
                self._look()
                self.dice.choice([self._move, self._other_workers_pass])()
                self._look()
            finally:
                self._racing = False
        return write(*arguments)

    def _other_workers_pass(self):
        self.dice.choice([each for each in self._sweeps if each is not self.world.sweep]).run()

    # What people do

    def _move(self):
        """One batch, as a web process's writer commits it. Each result must be what the true state gives."""
        fresh = [(state.id, step) for state in self._tables("playing") for step in self._wishes(state)]
        again = self.dice.sample(self._sent, min(len(self._sent), self.dice.randrange(3)))
        self._sent = (self._sent + fresh)[-20:]
        batch = [each for each in fresh if self._chance(0.9)] + again
        self.dice.shuffle(batch)
        changes = [
            store.Change(table_id, step, self.dice.choice([None, *self.history[table_id][-3:]]))
            for table_id, step in batch
        ]
        for change, result in zip(changes, self._commit_together(changes), strict=True):
            true = self.history[change.table_id][-1]
            if change.cached and change.cached.version < true.version:
                self.met["stale cache"] += 1
            try:
                expected = change.step(true, timing.moment())
            except Refusal as refusal:
                expected = refusal.code
                self.met[expected] += 1
            if isinstance(result, Refusal):
                assert result.code == expected
            else:
                assert result.state.version == true.version + (expected is not true)
                assert (result.state.deal, result.state.seats) == (expected.deal, expected.seats)
                self._note(result.state)

    def _wishes(self, state):
        for seat, player in state.people:
            if player.away and self._chance(0.2):
                yield partial(play.come_back, user=player.user)
            if self._chance(0.1 if state.pause else 0.01):
                yield partial(pausing.resume if state.pause else pausing.pause, user=player.user)
            if self._chance(0.002):
                yield partial(play.offer_seed, user=player.user, seed=self.dice.randbytes(32), meant_for=None)
            if state.turn is None:
                continue
            move = partial(play.player_move, user=player.user, turn=state.turn.id)
            legal = sorted(combo.cards for combo in legal_plays(state.rule_set, state.deal, seat))
            if seat != state.mover:
                if legal or self._chance(0.02):
                    yield partial(move, cards=legal[0] if legal else PASS)
            elif not legal or (state.deal.top and state.rules == "southern" and holds_a_chop(state.deal.hands[seat])):
                yield partial(move, cards=PASS)
            else:
                yield partial(move, cards=max(legal, key=int.bit_count))
                if self._chance(0.1):  # from a second tab
                    yield partial(move, cards=self.dice.choice(legal))

    def _sit_down(self):
        seated = {player.user for state in self.live.values() for _, player in state.people if not player.left}
        user = self.dice.choice([each for each in self.users if each.pk not in seated or self._chance(0.05)])
        _, rules, scoring = self.dice.choice(list(GAMES.values()))
        game = {"stake": self.dice.choice([0, 100, 100, 1_000]), "rules": rules}
        if waiting := self._tables("waiting"):
            state = self.dice.choice(waiting)
            if self._chance(0.15):
                services.call_bots(self._someone_at(state), state.id, self.dice.choice(levels.LEVELS))
            else:
                services.join(user, state.id)
        elif self._chance(0.2):
            self.met.update(["took a bot's seat"] * (len(self._play_now(user).people) > 1))
        elif self._chance(0.3):
            services.quick_play(user, scoring=scoring, **game)
        elif self._chance(0.2) and (over := [was[-1] for was in self.history.values() if was[-1].ending]):
            state = self.dice.choice(over)
            services.rematch(self._someone_at(state), state.id)
        else:
            private = self._chance(0.2)
            house = House(**{name: self._chance(0.5) for name in RULE_SETS[rules].house_rules if private})
            terms = new_terms(scoring, self.dice.choice([4, 4, 3, 2]), house=house)
            services.create(user, private=private, terms=terms, **game)

    def _play_now(self, user):
        return services.quick_play(user, stake=0, rules="southern", scoring="places", now=True)

    def _leave(self):
        if tables := self._tables("waiting", "playing"):
            state = self.dice.choice(tables)
            if services.leave(self._someone_at(state), state.id).status == "playing":
                self.met["left a started table"] += 1

    def _walk_out(self):
        for state in self._tables("playing")[:1]:
            for user in self._users_at(state):
                with suppress(Refusal):
                    services.leave(user, state.id)

    def _stop(self):
        if self.history:
            services.stop(self.dice.choice(list(self.live if self.live and self._chance(0.8) else self.history)))

    # What the machines do

    def _sweep(self):
        self.world.sweep = self.dice.choice(self._sweeps)
        self.world.pass_time(timing.pace().turn if self._chance(0.02) else self.dice.randrange(2_000), run_tasks=False)

    def _gap(self):
        """The web, the clock or both fall silent for a while, and come back in either order."""
        survivor, web_first = gap = GAPS[sum(self.met[each] for each in GAPS) % len(GAPS)]
        self.met[gap] += 1
        self.world.now += self.dice.randrange(heartbeats.GAP_MS + 1, 100_000)
        self._gap_ended = self.world.now
        Heartbeat.objects.filter(role=survivor).update(at=self.world.now)
        web_beat = partial(heartbeats.beat, heartbeats.WEB, resuming=False)
        self.world.sweep = self.dice.choice(self._sweeps)
        for come_back in (web_beat, self.world.sweep.run) if web_first else (self.world.sweep.run, web_beat):
            come_back()

    def _new_sweep(self):
        return sweep.Sweep(lambda *task: self.world.tasks.append(task))

    def _secret(self, size):
        """Every other deal holds four pairs, which chance alone would seldom bring to a chop."""
        stacked = self._chance(0.5)
        while True:
            secret = self.dice.randbytes(size)
            if not stacked or any(map(holds_a_chop, Shuffle(secret, (NO_SEED,) * 4).hands())):
                return secret

    # What must hold from one state to the next

    def _look(self):
        ended = [table_id for table_id in self.history if table_id not in self.live]
        for stored in Table.objects.exclude(pk__in=ended).order_by("pk").values_list("state", flat=True):
            self._note(decode(stored))

    def _note(self, new):
        history = self.history[new.id]
        old = history[-1] if history else None
        if old and new.version == old.version:
            assert new == old
            return
        assert old is None or new.version > old.version
        history.append(new)
        self.live[new.id] = new
        if new.status in ENDED:
            del self.live[new.id]
            if new.session.winners:
                self.met.update([new.ending] + ["paid"] * bool(new.stake) + ["rated"] * new.rated)
                self.met.update(f"paid for {each.kind}" for paid in new.payments for each in paid if new.stake)
                self.met.update(["small table"] * (new.terms.size < 4))
        if old and old.turn and new.deal_number == old.deal_number and len(new.deal.moves) > len(old.deal.moves):
            move = new.deal.moves[len(old.deal.moves)]
            self.met[move.by if move.seat == old.mover else "chop out of turn"] += 1
            if move.by == "timeout":
                began = max(self._turn_began[old.id, old.turn.id], self._gap_ended)
                assert self.world.now >= began + timing.pace().turn, f"{old} timed somebody out early"
        if new.turn:
            self._turn_began.setdefault((new.id, new.turn.id), self.world.now)

    def _tables(self, *statuses):
        return [state for state in self.live.values() if state.status in statuses]

    def _users_at(self, state):
        return [
            user
            for user in self.users + self.evenings.users[2:]
            if user.pk in {player.user for _, player in state.people}
        ]

    def _someone_at(self, state):
        return self.dice.choice(self._users_at(state))

    def _chance(self, chance):
        return self.dice.random() < chance
