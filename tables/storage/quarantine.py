"""Quarantine: a table that cannot go on is set aside, so that it harms no other, until staff end it."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables import timing
from tables.engine.session import new_terms
from tables.engine.shuffle import SECRET_BYTES
from tables.engine.terms import Terms
from tables.models import OPEN, SET_ASIDE, Seat, Table
from tables.signals import table_settled
from tables.state import Player, TableState, decode, empty, encode, terms_in
from tables.steps import play
from tables.steps.seating import BOT_NAMES

from . import escrow, store

logger = logging.getLogger(__name__)

TRIES = 3  # so that a passing fault costs nobody their session
RETRY_MS = 2_000
UNSETTLED = (*OPEN, "finished")


@contextmanager
def on_failure(table_id: str) -> Iterator[None]:
    """Wraps the server's own steps. It catches every error except an outage of the database."""
    try:
        yield
    except Refusal as refusal:
        note(table_id, refusal)
    except Exception as error:
        if store.is_outage(error):
            raise
        logger.exception("A step failed at table %s", table_id)
        note(table_id, store.Broken(error))


def note(table_id: str, refusal: Refusal) -> None:
    """A step of the server's own was not taken. It is tried again in a moment, unless it has broken too often."""
    row = Table.objects.filter(pk=table_id, status__in=UNSETTLED)
    cause = refusal.cause if isinstance(refusal, store.Broken) else None
    if refusal.code not in ("unavailable", "not_found"):
        cause = f"It was refused as {refusal.code}."
        logger.error("A step failed at table %s: %s", table_id, cause)
    row.update(due_at=timing.now_ms() + RETRY_MS, failures=F("failures") + (1 if cause else 0))
    if cause and row.filter(failures__gte=TRIES).exists():
        put(table_id, f"Its next step failed {TRIES} times. {cause}")


@transaction.atomic
def put(table_id: str, fault: str) -> None:
    """Its people may sit elsewhere at once. Their buy-ins stay held."""
    if Table.objects.filter(pk=table_id, status__in=UNSETTLED).update(status=SET_ASIDE, due_at=None, fault=fault):
        Seat.objects.filter(table=table_id).update(occupied=False)
        logger.error("Table %s is set aside, and staff can return its buy-ins. %s", table_id, fault)


def can_be_paid(table: Table) -> bool:
    return any(state.status in ("playing", "finished") for state in store.readable([table.state]))


@transaction.atomic
def try_to_pay(table_id: str) -> bool:
    """Once its fault is mended, hand a table back to the clock to pay its finished deals. False if it is not one."""
    table = Table.objects.select_for_update(no_key=True).filter(pk=table_id, status=SET_ASIDE).first()
    if table is None or not can_be_paid(table):
        return False
    table.status, table.due_at, table.failures, table.fault = decode(table.state).status, timing.now_ms(), 0, ""
    table.save()
    store.change(table_id, play.stop)  # its people may be at other tables by now
    return True


@transaction.atomic
def return_buy_ins(table_id: str) -> bool:
    """End a table that was set aside, with none of its deals paid. False if it is not one."""
    table = Table.objects.select_for_update(no_key=True).filter(pk=table_id, status=SET_ASIDE).first()
    if table is None:
        return False
    seats = list(table.seats.select_related("user"))
    if table.stake:
        escrow.return_buy_ins(table_id, seats)
    state = _ended(table, seats)
    table.status, table.version, table.state, table.due_at = state.status, state.version, encode(state), None
    if state.status == "closed":
        table.seats.all().delete()
    else:
        table.seats.update(held=0)
        table.ended_at = timezone.now()
    table.save()
    if state.status == "settled":
        _tell_of(state)
    return True


def _tell_of(state: TableState) -> None:
    """A receiver may be the very fault, and must not keep the buy-ins from their owners."""
    try:
        with transaction.atomic():
            table_settled.send(Table, state=state)
    except Exception:
        logger.exception("A receiver failed to hear that table %s is ended", state.id)


def _ended(table: Table, seats: list[Seat]) -> TableState:
    """A sound state from the rows alone, so that the table's page and its finished deals still open."""
    players = {
        seat.number: Player(seat.user.username, seat.user_id, program=seat.user.is_program)
        if seat.user
        else Player(BOT_NAMES[seat.number] if seat.bot else "?", bot=seat.bot or None)
        for seat in seats
    }
    started = len(players) == table.size
    nobody_seated = empty(
        table_id=table.id,
        stake=table.stake,
        rules=table.rules,
        private=table.private,
        terms=_terms(table),
        next_secret=secrets.token_bytes(SECRET_BYTES),
    )
    first = table.deals.first()
    return replace(
        nobody_seated,
        source=nobody_seated.next_secret if first and first.record["shuffle"].get("preset") else None,  # stays sealed
        version=table.version + 1,
        status="settled" if started else "closed",
        seats=tuple(players[seat] if started else None for seat in range(table.size)),
        ending="stopped",
        ended_at=timing.now_ms() if started else None,
    )


def _terms(table: Table) -> Terms:
    try:
        return terms_in(table.state)
    except ValueError:
        usual = new_terms(table.scoring, table.size)  # a rematch gets these
        length = usual.length if table.buy_in_stakes >= usual.buy_in else 1
        return Terms(usual.scoring, usual.size, length, buy_in=table.buy_in_stakes)
