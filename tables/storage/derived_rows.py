"""Seats, records and chips follow from the difference between two states, in the transaction that stores the second."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from django.db import IntegrityError

from plumbing import dates
from plumbing.refusal import Refusal
from tables.bots import levels
from tables.engine import scoring
from tables.models import FinishedDeal, NetPayment, Seat, Table
from tables.signals import table_settled
from tables.state import Player, TableState

from . import escrow, records


def follow(old: TableState, new: TableState) -> None:
    if new.seats is not old.seats:
        _follow_seats(old, new)
    if new.session is not old.session:
        _record_deal(new)
    if new.status != old.status:
        _follow_status(new)


def _follow_seats(old: TableState, new: TableState) -> None:
    vacated = [(seat, player) for seat, player in old.players if new.seats[seat] is None]
    taken = [(seat, player) for seat, player in new.players if old.seats[seat] is None]
    paid_in = _held(new) if vacated else {}
    for seat, _ in vacated:
        Seat.objects.filter(table=new.id, number=seat).delete()
    # In order of user, so that two tables which want the same people cannot deadlock.
    for seat, player in sorted(taken, key=lambda each: each[1].user or 0):
        _take_seat(new, seat, player)
    for seat, player in new.people:
        if (before := old.seats[seat]) and before.user != player.user:
            assert not new.stake  # only a guest's or a free bot's seat changes hands, so no buy-in does
            with _one_table_a_person():
                Seat.objects.filter(table=new.id, number=seat).update(user=player.user, bot="")
        if before and player.left != before.left:
            with _one_table_a_person():
                Seat.objects.filter(table=new.id, number=seat).update(occupied=not player.left)
    if new.stake and (taken or vacated):
        escrow.follow_seats(new, taken=taken, vacated=vacated, paid_in=paid_in)


def _take_seat(state: TableState, seat: int, player: Player) -> None:
    with _one_table_a_person():
        Seat.objects.create(
            table_id=state.id,
            number=seat,
            user_id=player.user,
            bot=player.bot or "",
            held=state.buy_in,
            occupied=not state.source,
        )


@contextmanager
def _one_table_a_person() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        # The version check has made the seat ours, so this is the rule of one table a person.
        raise Refusal("already_seated") from None


def _record_deal(state: TableState) -> None:
    assert state.deal is not None
    assert state.shuffle is not None
    record = records.of_deal(state.deal_number, state.deal, state.shuffle, state.payments[-1], state.rule_set)
    if state.source:
        record["shuffle"]["preset"] = True
    for move in state.stand_ins:
        record["moves"][move]["stand_in"] = levels.DEFAULT
    number, winner = state.deal_number, record["winner"]
    FinishedDeal.objects.create(table_id=state.id, number=number, winner=winner, ended_at=dates.now(), record=record)


def _follow_status(state: TableState) -> None:
    ended_at = None if state.ended_at is None else datetime.fromtimestamp(state.ended_at / 1000, UTC)
    Table.objects.filter(pk=state.id).update(status=state.status, ended_at=ended_at)
    if state.status == "finished":
        Seat.objects.filter(table=state.id).update(occupied=False)
    elif state.status == "settled":
        _settle(state)


def _settle(state: TableState) -> None:
    if state.stake:
        escrow.pay_out(state, paid_in=_held(state))
        _store_net_payments(state)
    for seat, player in state.players:
        # A person's totals count only the deals that they began.
        winners = state.session.winners[player.deals_missed :]
        points = scoring.totals(state.payments_by_deal[player.deals_missed :], state.terms.size)[seat]
        Seat.objects.filter(table=state.id, number=seat).update(
            held=0,
            deals=len(winners),
            wins=winners.count(seat),
            net=points * state.stake,
            points=points if state.terms.by_points else None,
            won=seat == state.winner and bool(winners),
            public=not state.private,
            with_people=any(other != seat and not each.program for other, each in state.people),
        )
    table_settled.send(Table, state=state)


def _held(state: TableState) -> dict[int, int]:
    return dict(Seat.objects.filter(table=state.id).values_list("number", "held"))


def _store_net_payments(state: TableState) -> None:
    owed: Counter[tuple[int, int]] = Counter()
    for paid in state.payments_by_deal:
        for payer, payee, points, _ in paid:
            owed[payer, payee] += points
            owed[payee, payer] -= points
    NetPayment.objects.bulk_create(
        NetPayment(table_id=state.id, payer=payer, payee=payee, chips=points * state.stake)
        for (payer, payee), points in (+owed).items()
    )
