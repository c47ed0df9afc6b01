"""Reading and writing tables, with optimistic locking.

A pure step computes the next state, and the UPDATE succeeds only if the row's version has not changed.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from django.db import DataError, Error, IntegrityError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.utils.translation import get_language
from msgspec.structs import replace

from ledger import services as ledger
from ledger.models import Account
from plumbing import dates
from plumbing.db import sql
from plumbing.realtime import bus
from plumbing.refusal import Refusal
from tables import timing
from tables.models import SET_ASIDE, Seat, Table
from tables.state import TableState, decode, encode
from tables.steps import Step, automatic

from . import derived_rows

logger = logging.getLogger(__name__)

_UPDATE = f"""
    UPDATE tables_table SET state = %s, version = %s, due_at = %s, failures = 0
    WHERE id = %s AND version = %s AND status <> '{SET_ASIDE}'
"""


class Broken(Refusal):
    """A step failed for a reason that lies in its own table, and not in the database."""

    def __init__(self, cause: Exception) -> None:
        super().__init__("unavailable")
        self.cause = f"{type(cause).__name__}: {cause}"


class Unreadable(Refusal, ValueError):
    """The table's state cannot be read, or it has been set aside."""

    def __init__(self, cause: str) -> None:
        super().__init__("unavailable", why="set_aside")
        self.cause = cause


class Change(NamedTuple):
    table_id: str
    step: Step
    cached: TableState | None = None  # saves a read; it may be out of date


class Outcome(NamedTuple):
    state: TableState
    stored: str | None  # what was written; None where the step had nothing to do


Result: TypeAlias = Outcome | Refusal

# A web process sets this. While it is the only one, it takes states straight to its rooms, and says True.
show_if_alone: Callable[[list[TableState]], bool] | None = None


def read(table_id: str, *, lock: bool = False) -> TableState:
    # On SQLite a transaction has the whole database's lock already.
    locking = "FOR NO KEY UPDATE" if lock and connection.vendor == "postgresql" else ""
    if not (rows := sql.execute(f"SELECT state, status FROM tables_table WHERE id = %s {locking}", table_id)):
        raise Refusal("not_found")
    [(stored, status)] = rows
    if status == SET_ASIDE:
        raise Unreadable("it is set aside")
    try:
        state = decode(stored)
    except ValueError as error:
        raise Unreadable(str(error)) from None
    return _with_present_names(state) if state.status == "settled" and not lock else state


def readable(stored_states: Iterable[str]) -> Iterator[TableState]:
    """For lists, which one bad table must not spoil. The sweep deals with it when it is next due."""
    for stored in stored_states:
        with suppress(ValueError):
            yield decode(stored)


def is_outage(error: BaseException) -> bool:
    """Whether an error is the database's, and so says nothing against the table at which it came."""
    return isinstance(error, Error) and not isinstance(error, IntegrityError | DataError)


@transaction.atomic
def create(empty: TableState, step: Step, *, quick: bool = False) -> TableState:
    """Store a new table as its first step leaves it."""
    moment = timing.moment()
    state = step(empty, moment)
    Table.objects.create(
        id=state.id,
        version=state.version,
        due_at=automatic.due_at(state, moment.pace),
        status=empty.status,
        stake=state.stake,
        buy_in_stakes=state.terms.buy_in,
        rules=state.rules,
        scoring=state.terms.scoring,
        size=state.terms.size,
        private=state.private,
        quick=quick,
        drop_in=state.drop_in,
        language=get_language() or "",
        created_at=dates.now(),
        escrow=ledger.account(Account.Kind.ESCROW, state.id) if state.stake else None,
        state=encode(state),
    )
    derived_rows.follow(empty, state)
    return state


def change(table_id: str, step: Step) -> TableState:
    """Take one step and announce it after the commit. Raises Refusal."""
    with transaction.atomic(), connection.cursor() as cursor:
        result = _apply(cursor, Change(table_id, step))
        if isinstance(result, Refusal):
            raise result
        transaction.on_commit(partial(announce, [result]))
    return result.state


def commit_together(changes: Sequence[Change]) -> list[Result]:
    """Take steps that move no chips, at any tables, in one transaction. The caller announces the results."""
    results: dict[int, Result] = {}
    # Tables are locked in order of id, so that two batches cannot deadlock; one table's steps keep their order.
    in_order = sorted(enumerate(changes), key=lambda numbered: numbered[1].table_id)
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            for place, each in in_order:
                results[place] = _apply(cursor, each)
    except (Broken, IntegrityError) as error:
        # One table's broken rows must not hold up the others.
        if len(changes) > 1:
            return [result for each in changes for result in commit_together([each])]
        return [error if isinstance(error, Broken) else _broken(changes[0].table_id, error)]
    return [results[place] for place in range(len(changes))]


def announce(results: Iterable[Result], *, to_rooms: bool = True) -> None:
    changed = [(result.state, result.stored) for result in results if isinstance(result, Outcome) and result.stored]
    to_rooms = to_rooms and not (show_if_alone and show_if_alone([state for state, _ in changed]))
    messages = [bus.state_message(state.id, state.version, stored) for state, stored in changed] if to_rooms else []
    now, pace = timing.moment()
    if any((due := automatic.due_at(state, pace)) is not None and due <= now for state, _ in changed):
        messages.append((bus.CLOCK_CHANNEL, ""))
    bus.publish(messages)


def postpone(table_id: str, version: int, due_at: int, *, sound: bool = False) -> None:
    """Look at a table later, unless it has changed meanwhile. Nobody sees this, so the version stays."""
    row = Table.objects.filter(pk=table_id, version=version).exclude(status=SET_ASIDE)
    row.update(due_at=due_at, **({"failures": 0} if sound else {}))


def _with_present_names(state: TableState) -> TableState:
    """A past table's stored names are brought up to date only by and by."""
    for seat, name in Seat.objects.filter(table=state.id, user__isnull=False).values_list("number", "user__username"):
        state = state.with_seat(seat, replace(state.player(seat), name=name))
    return state


def _apply(cursor: CursorWrapper, change: Change) -> Result:
    # Only a successful write proves a cached state current. Any other outcome is decided on the locked row.
    if change.cached is not None:
        result = _attempt(cursor, change.step, change.cached)
        if isinstance(result, Outcome) and result.stored:
            return result
    try:
        current = read(change.table_id, lock=True)
    except Refusal as refusal:
        return refusal
    return _attempt(cursor, change.step, current)


def _attempt(cursor: CursorWrapper, step: Step, old: TableState) -> Result:
    # Read inside the transaction, so that a wait for the database is not taken from the next turn.
    moment = timing.moment()
    try:
        new = step(old, moment)
        if new is old:
            return Outcome(old, None)
        new = replace(new, version=old.version + 1)
        stored, due_at = encode(new), automatic.due_at(new, moment.pace)
    except Refusal as refusal:
        return refusal
    except Exception as error:
        return _broken(old.id, error)
    cursor.execute(_UPDATE, [stored, new.version, due_at, old.id, old.version])
    if not cursor.rowcount:
        return Refusal("unavailable")
    try:
        derived_rows.follow(old, new)
    except Exception as error:
        if isinstance(error, Refusal) or is_outage(error):
            raise
        raise _broken(old.id, error) from None  # raised, so that the write above is undone
    return Outcome(new, stored)


def _broken(table_id: str, error: Exception) -> Broken:
    # Books that are short are no bug of ours, and a traceback in the log should always mean one.
    broken = Broken(error)
    trace = None if isinstance(error, ledger.Overdraft) else error
    logger.error("A step failed at table %s: %s", table_id, broken.cause, exc_info=trace)
    return broken
