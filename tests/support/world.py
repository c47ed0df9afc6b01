"""Tables in this process, through the real services, sweep and database, on a clock that the test moves."""

import itertools
import random
from functools import partial
from types import SimpleNamespace

from allauth.account.models import EmailAddress

from accounts.models import User
from accounts.services import create_guest
from gatherings import services as gatherings
from ledger import services as ledger
from ledger.models import Transfer
from practice.challenges import services as challenges
from tables import services, timing
from tables.bots import baseline, levels
from tables.clock import heartbeats, sweep
from tables.engine.view import seat_view
from tables.models import Table
from tables.steps import play
from tables.storage import quarantine, store

from .site import PASSWORD

_numbers = itertools.count(1)


def settle(table_id):
    with quarantine.on_failure(table_id):
        services.settle(table_id)


TASKS = {sweep.SETTLE: settle, sweep.THINK: lambda table: services.move_bot(table, choose=levels.choose)}


def new_player(name=None, *, balance=None, **fields):
    number = next(_numbers)
    user = User.objects.create_user(name or f"player{number}", f"player{number}@example.org", PASSWORD, **fields)
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    if balance is not None:
        set_balance(user, balance)
    return user


def set_balance(user, balance):
    if change := balance - balance_of(user):
        source, target = (ledger.mint(), user.wallet) if change > 0 else (user.wallet, ledger.mint())
        kind = Transfer.Kind.ADJUSTMENT
        ledger.transfer(key=f"test:{next(_numbers)}", kind=kind, source=source, target=target, amount=abs(change))


def balance_of(user):
    return User.objects.values_list("wallet__balance", flat=True).get(pk=user.pk)


def seed_secrets(monkeypatch, dice, token_bytes):
    seeded = SimpleNamespace(token_bytes=token_bytes, choice=dice.choice, randbits=dice.getrandbits)
    for module in (services, sweep, gatherings, challenges):
        monkeypatch.setattr(module, "secrets", seeded)


class World:
    def __init__(self, monkeypatch, seed):
        # The same deals in every run, so that no test passes or fails by luck.
        dice = random.Random(seed)
        seed_secrets(monkeypatch, dice, dice.randbytes)
        self.now = timing.now_ms()
        self.tasks = []
        self.sweep = sweep.Sweep(lambda *task: self.tasks.append(task))
        monkeypatch.setattr(timing, "now_ms", lambda: self.now)
        # No web process runs here: `pass_time` beats for it.
        monkeypatch.setattr(sweep.bus, "no_web_process_listens", lambda: False)
        self.pass_time(0)

    def pass_time(self, ms, *, run_tasks=True):
        """Move the clock on with both heartbeats unbroken, and sweep once."""
        self.now += ms
        if not heartbeats.Heartbeat.objects.update(at=self.now):
            heartbeats.beat(heartbeats.WEB, resuming=True)
        self.sweep.run()
        while run_tasks and self.tasks:
            task, table_id = self.tasks.pop(0)
            TASKS[task](table_id)

    def next_event(self, table_id, **options):
        """Go to the time when a table is next due."""
        self.pass_time(max(0, Table.objects.get(pk=table_id).due_at - self.now), **options)
        return store.read(table_id)

    def table(self, users=4, *, stake=0, rules="standard", private=False, bots=None, dealt=True, terms=None):
        """`users` is a list, or how many to make. Returns the table's id and the users."""
        if isinstance(users, int):
            users = [new_player() if stake else create_guest() for _ in range(users)]
        table_id = services.create(users[0], stake=stake, rules=rules, private=private, terms=terms).id
        for user in users[1:]:
            services.join(user, table_id)
        if bots:
            services.call_bots(users[0], table_id, bots)
        if dealt and store.read(table_id).status == "playing":
            self.next_event(table_id)
        return table_id, users

    def move(self, table_id, choose=baseline.choose):
        """The person whose turn it is moves."""
        state = store.read(table_id)
        cards = choose(seat_view(state.rule_set, state.deal, state.mover))
        user = state.player(state.mover).user
        return store.change(table_id, partial(play.player_move, user=user, turn=state.turn.id, cards=cards))

    def play(self, table_id, until=lambda state: state.status == "settled", choose=baseline.choose):
        state = store.read(table_id)
        while not until(state):
            persons_turn = state.mover is not None and state.player(state.mover).present
            state = self.move(table_id, choose) if persons_turn else self.next_event(table_id)
        return state
