"""The clock: find the tables that are due, take the quick steps, and hand the slow ones to tasks."""

import logging
import secrets
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import connection, transaction

from . import bus, heartbeats, store, timing
from .engine.shuffle import SECRET_BYTES
from .metrics import CLOCK_LATENESS
from .models import Seat, Table
from .state import TableState, decode
from .steps import Moment, Refusal, clock

logger = logging.getLogger(__name__)

BATCH = 100
RETRY_MS = 2_000  # before a task that may have been lost is sent again
HELD_UP_MS = 1_000

SETTLE, THINK = "tables.settle", "tables.think"

_DUE = "SELECT id, version, state FROM tables_table WHERE due_at <= %s {} ORDER BY due_at LIMIT %s"


class Sweep:
    """`enqueue` takes a task's name and a table's id. It must not block, and may lose tasks."""

    def __init__(self, enqueue: Callable[[str, str], None]) -> None:
        self._enqueue = enqueue
        self._beat_at: int | None = None
        self._refreshed_for = 0

    def interrupted(self) -> None:
        self._beat_at = None

    def run(self) -> int:
        """One pass. Returns how many tables it moved on."""
        now = timing.now_ms()
        if self._beat_at is None or abs(now - self._beat_at) >= heartbeats.EVERY_MS:
            heartbeats.beat(heartbeats.CLOCK, resuming=self._beat_at is None)
            self._beat_at = now
        pulse = heartbeats.pulse()
        if pulse.web_alive and pulse.resumed_at > self._refreshed_for:
            self._refresh_clocks(pulse.resumed_at)

        # While nobody can connect, play stands still and only payouts go on.
        due = self._due(now, payouts_only=not pulse.web_alive)
        if any(map(_waits_for_a_person, due)) and bus.no_web_process_listens():
            due = [state for state in due if not _waits_for_a_person(state)]
            # The next web process will listen before its heartbeat can tell of the gap.
            self.interrupted()
        moved = self._tick([state for state in due if state.status == "playing"], pulse.resumed_at)
        for state in due:
            if state.status == "waiting":
                self._tend(state, pulse.resumed_at)
        self._hand_over(SETTLE, [(state, now + RETRY_MS) for state in due if state.status == "finished"])
        return moved

    def _due(self, now: int, *, payouts_only: bool) -> list[TableState]:
        with connection.cursor() as cursor:
            cursor.execute(_DUE.format("AND status = 'finished'" if payouts_only else ""), [now, BATCH])
            found = cursor.fetchall()
        states = []
        for table_id, version, stored in found:
            try:
                states.append(decode(stored))
            except ValueError as error:
                logger.error("Table %s cannot be read: %s", table_id, error)
                store.postpone(table_id, version, now + clock.IDLE_MS)
        return states

    def _tick(self, states: list[TableState], resumed_at: int) -> int:
        if not states:
            return 0
        results = store.commit_together([_tick_change(state, resumed_at) for state in states])
        store.announce(results)
        now, pace = timing.moment()
        thinking, moved = [], 0
        for old, result in zip(states, results, strict=True):
            if isinstance(result, Refusal):
                store.postpone(old.id, old.version, now + RETRY_MS)
            elif result.stored:
                moved += 1
                CLOCK_LATENESS.observe(max(0, now - max(resumed_at, clock.due_at(old, pace) or now)))
            elif result.state.version == old.version and (due := clock.due_at(old, pace)) is not None:
                if due <= now:
                    thinking.append((old, due + clock.THINKER_WAIT_MS + 1))
                else:  # the pace was changed since the table was stored
                    store.postpone(old.id, old.version, due)
        self._hand_over(THINK, thinking)
        return moved

    def _tend(self, state: TableState, resumed_at: int) -> None:
        stamps = Seat.objects.filter(table=state.id).values_list("number", "seen_at")
        seen = {seat: max(seen_at, resumed_at) for seat, seen_at in stamps}
        try:
            state = store.change(state.id, partial(clock.tend_waiting, seen=seen, paid_bots=settings.TIENLEN_PAID_BOTS))
        except Refusal:
            store.postpone(state.id, state.version, timing.now_ms() + RETRY_MS)
        else:
            if state.status == "waiting":
                store.postpone(state.id, state.version, clock.waiting_due_at(state, seen))

    def _hand_over(self, task: str, tables: list[tuple[TableState, int]]) -> None:
        """Each table comes due again at the time beside it, unless its task has moved it on by then."""
        if not tables:
            return
        with transaction.atomic():
            for state, again_at in sorted(tables, key=lambda table: table[0].id):
                store.postpone(state.id, state.version, again_at)
        for state, _ in tables:
            self._enqueue(task, state.id)

    def _refresh_clocks(self, resumed_at: int) -> None:
        step = partial(clock.fresh_clock, resumed_at=resumed_at)
        live = list(Table.objects.filter(status="playing").values_list("pk", flat=True))
        for start in range(0, len(live), BATCH):
            changes = [store.Change(table_id, step) for table_id in live[start : start + BATCH]]
            store.announce(store.commit_together(changes))
        self._refreshed_for = resumed_at


def _tick_change(found: TableState, resumed_at: int) -> store.Change:
    tick = partial(clock.tick, next_secret=secrets.token_bytes(SECRET_BYTES))
    if not _waits_for_a_person(found):
        return store.Change(found.id, partial(tick, resumed_at=resumed_at), found)
    asked_at = timing.now_ms()

    def time_out(state: TableState, moment: Moment) -> TableState:
        # A lock that held us up has kept the player from moving too, and no heartbeat can have told of it yet.
        return tick(state, moment, resumed_at=moment.now if moment.now - asked_at > HELD_UP_MS else resumed_at)

    # With no cached state the row is locked first, so that any wait comes before the step.
    return store.Change(found.id, time_out)


def _waits_for_a_person(state: TableState) -> bool:
    return state.mover is not None and state.player(state.mover).present
