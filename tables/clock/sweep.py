"""The clock: find the tables that are due, take the quick steps, and hand the slow ones to tasks."""

import logging
import secrets
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from plumbing.db import sql
from plumbing.realtime import bus
from plumbing.refusal import Refusal
from tables import selectors, timing
from tables.bots import expert_process
from tables.engine.shuffle import SECRET_BYTES
from tables.models import OPEN, Seat, Table
from tables.state import TableState, decode
from tables.steps import Moment, automatic, pausing
from tables.storage import quarantine, store

from . import heartbeats
from .metrics import CLOCK_LATENESS, LATE_BOT_MOVES

logger = logging.getLogger(__name__)

BATCH = 100
RETRY_MS = 2_000  # before a task that may have been lost is sent again
HELD_UP_MS = 1_000
LOG_EVERY_SECONDS = 60

SETTLE, THINK = "tables.settle", "tables.think"

_DUE = "SELECT id, version, state FROM tables_table WHERE due_at <= %s {} ORDER BY due_at LIMIT %s"


class Sweep:
    """`enqueue` takes a task's name and a table's id. It must not block, and may lose tasks."""

    def __init__(self, enqueue: Callable[[str, str], None]) -> None:
        self._enqueue = enqueue
        self._beat_at: int | None = None
        self._refreshed_for = 0
        self._unheard_since: int | None = None
        self._late_moves = 0  # since they were last logged
        self._logged_at = float("-inf")

    def interrupted(self) -> None:
        self._beat_at = None

    def run(self) -> int:
        """One pass. Returns how many tables it moved on."""
        now = timing.now_ms()
        if self._beat_at is None or abs(now - self._beat_at) >= heartbeats.EVERY_MS:
            resuming = self._beat_at is None or now < self._beat_at - heartbeats.GAP_MS
            with transaction.atomic():
                heartbeats.beat(heartbeats.CLOCK, resuming=resuming)
                if role := heartbeats.EXPERT.get(expert_process.status()):
                    heartbeats.beat(role, resuming=False)
            self._beat_at = now
            self._ask_who_listens()
        pulse = heartbeats.pulse()
        if pulse.web_alive and pulse.resumed_at != self._refreshed_for:
            self._refresh_clocks(pulse.resumed_at)

        # While nobody can connect, play stands still and only payouts go on.
        due = self._due(now, payouts_only=not pulse.web_alive)
        if any(map(_waits_for_a_person, due)) and self._web_has_just_died(pulse):
            due = [state for state in due if not _waits_for_a_person(state)]
            # The next web process will listen before its heartbeat can tell of the gap.
            self.interrupted()
        moved = self._tick([state for state in due if state.status == "playing" and not state.pause], pulse.resumed_at)
        for state in due:
            if state.status == "waiting" or state.pause:
                with quarantine.on_failure(state.id):
                    self._tend(state, pulse)
        self._hand_over(SETTLE, [(state, now + RETRY_MS) for state in due if state.status == "finished"])
        self._log_late_moves()
        return moved

    def _ask_who_listens(self) -> None:
        now = timing.now_ms()
        self._unheard_since = min(self._unheard_since or now, now) if bus.no_web_process_listens() else None

    def _web_has_just_died(self, pulse: heartbeats.Pulse) -> bool:
        """Redis knows before a heartbeat is missed. But a beat since then shows a live process that Redis has lost."""
        self._ask_who_listens()
        return self._unheard_since is not None and pulse.web_at <= self._unheard_since

    def _due(self, now: int, *, payouts_only: bool) -> list[TableState]:
        found = sql.execute(_DUE.format("AND status = 'finished'" if payouts_only else ""), now, BATCH)
        return [state for row in found if (state := self._read(*row))]

    def _read(self, table_id: str, version: int, stored: str) -> TableState | None:
        try:
            state = decode(stored)
            if (state.id, state.version) != (table_id, version) or automatic.due_at(state, timing.pace()) is None:
                raise ValueError("it does not agree with its row")
        except Exception as error:
            logger.error("Table %s cannot be read: %s", table_id, error)
            quarantine.put(table_id, f"Its state cannot be read: {error}")
        else:
            return state
        return None

    def _tick(self, states: list[TableState], resumed_at: int) -> int:
        if not states:
            return 0
        results = store.commit_together([_tick_change(state, resumed_at) for state in states])
        store.announce(results)
        now, pace = timing.moment()
        thinking, moved = [], 0
        for old, result in zip(states, results, strict=True):
            if isinstance(result, Refusal):
                quarantine.note(old.id, result)
            elif result.stored:
                moved += 1
                CLOCK_LATENESS.observe(max(0, now - max(resumed_at, automatic.due_at(old, pace) or now)))
                if result.state.version == old.version + 1 and len(result.state.stand_ins) > len(old.stand_ins):
                    LATE_BOT_MOVES.add()
                    self._late_moves += 1
            elif result.state.version == old.version and (due := automatic.due_at(old, pace)) is not None:
                if due <= now:
                    thinking.append((old, min(now + RETRY_MS, automatic.stand_in_at(old, pace))))
                else:  # the pace was changed since the table was stored
                    store.postpone(old.id, old.version, due)
        self._hand_over(THINK, thinking)
        return moved

    def _log_late_moves(self) -> None:
        if self._late_moves and time.monotonic() - self._logged_at > LOG_EVERY_SECONDS:
            logger.warning("The expert did not make %d moves within a turn, so `normal` made them.", self._late_moves)
            self._late_moves, self._logged_at = 0, time.monotonic()

    def _tend(self, state: TableState, pulse: heartbeats.Pulse) -> None:
        """For the tables whose next step depends on who is connected."""
        seen = {seat: max(seen_at, pulse.resumed_at) for seat, seen_at in _seen(state.id).items()}
        has_expert = pulse.expert == "ready"
        waiting = partial(automatic.tend_waiting, paid_bots=settings.TIENLEN_PAID_BOTS, has_expert=has_expert)
        state = store.change(state.id, partial(pausing.tend if state.pause else waiting, seen=seen))
        if state.status == "waiting" or state.pause:
            due_at = (pausing.due_at if state.pause else automatic.waiting_due_at)(state, seen)
            store.postpone(state.id, state.version, due_at, sound=True)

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
        step = partial(automatic.resume, resumed_at=resumed_at)
        unsettled = Table.objects.filter(status__in=quarantine.UNSETTLED)
        live = list(unsettled.exclude(pk__in=selectors.put_down().values("pk")).values_list("pk", flat=True))
        for start in range(0, len(live), BATCH):
            changes = [store.Change(table_id, step) for table_id in live[start : start + BATCH]]
            store.announce(store.commit_together(changes))
        _bring_stamps_forward(timing.now_ms())
        self._refreshed_for = resumed_at


def _seen(table_id: str) -> dict[int, int]:
    return dict(Seat.objects.filter(table=table_id).values_list("number", "seen_at"))


def _bring_stamps_forward(now: int) -> None:
    """The times that are kept beside a state, where the date has been set back past them."""
    seats = Seat.objects.filter(table__status__in=OPEN, seen_at__gt=now + automatic.SKEW_MS)
    for seat in seats.values_list("pk", flat=True):
        Seat.objects.filter(pk=seat).update(seen_at=now)
    too_late = Q(status="finished", due_at__gt=now + RETRY_MS) | Q(status="waiting", due_at__gt=now + automatic.IDLE_MS)
    for table_id, version in Table.objects.filter(too_late).values_list("pk", "version"):
        store.postpone(table_id, version, now)


def _tick_change(found: TableState, resumed_at: int) -> store.Change:
    tick = partial(automatic.tick, next_secret=secrets.token_bytes(SECRET_BYTES))
    if not _waits_for_a_person(found):
        return store.Change(found.id, partial(tick, resumed_at=resumed_at), found)
    asked_at = timing.now_ms()

    def time_out(state: TableState, moment: Moment) -> TableState:
        # A lock that held us up has kept the player from moving too, and no heartbeat can have told of it yet.
        since = moment.now if moment.now - asked_at > HELD_UP_MS else resumed_at
        wished = any(player.pauses_if_silent for _, player in state.people)
        return tick(state, moment, resumed_at=since, seen=_seen(state.id) if wished else {})

    # With no cached state the row is locked first, so that any wait comes before the step.
    return store.Change(found.id, time_out)


def _waits_for_a_person(state: TableState) -> bool:
    return state.mover is not None and not state.pause and state.player(state.mover).present
