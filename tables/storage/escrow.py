"""Buy-ins and payouts at a paid table."""

from collections.abc import Mapping, Sequence

from ledger import services as ledger
from ledger.models import Account, Transfer
from plumbing.refusal import Refusal
from tables.models import Seat
from tables.state import Player, TableState

Players = Sequence[tuple[int, Player]]


def payout_key(table_id: str, seat: int) -> str:
    return f"payout:{table_id}:{seat}"


def follow_seats(state: TableState, *, taken: Players, vacated: Players, paid_in: Mapping[int, int]) -> None:
    escrow, backers = _lock_accounts(state, [*taken, *vacated])

    def move(kind: Transfer.Kind, seat: int, source: Account, target: Account, amount: int) -> None:
        key = f"{kind}:{state.id}:{seat}:{state.version}"
        ledger.transfer(key=key, kind=kind, source=source, target=target, amount=amount, table=state.id)

    for seat, _ in vacated:
        move(Transfer.Kind.REFUND, seat, escrow, backers[seat], paid_in[seat])
    for seat, _ in taken:
        try:
            move(Transfer.Kind.BUY_IN, seat, backers[seat], escrow, state.buy_in)
        except ledger.Overdraft as overdraft:
            raise Refusal("insufficient_balance", missing=overdraft.missing) from None


def pay_out(state: TableState, *, paid_in: Mapping[int, int]) -> None:
    escrow, backers = _lock_accounts(state, state.players)
    for seat, backer in backers.items():
        # A seat that lost its whole buy-in gets no transfer.
        if amount := paid_in[seat] + state.nets[seat]:
            key, kind = payout_key(state.id, seat), Transfer.Kind.PAYOUT
            ledger.transfer(key=key, kind=kind, source=escrow, target=backer, amount=amount, table=state.id)


def return_buy_ins(table_id: str, seats: Sequence[Seat]) -> None:
    """Refund from the seats' rows, without the state. The house covers a shortfall, and takes any surplus."""
    escrow, house = ledger.account(Account.Kind.ESCROW, table_id), ledger.house()
    backers = {seat: Account.objects.get(user=seat.user_id) if seat.user_id else house for seat in seats}
    short = sum(seat.held for seat in seats) - ledger.lock(escrow, house, *backers.values())[escrow.pk]
    moves = [("short", house, escrow, short), ("over", escrow, house, -short)]
    moves += [(str(seat.number), escrow, backer, seat.held) for seat, backer in backers.items()]
    for name, source, target, amount in moves:
        if amount > 0:
            key, kind = f"set_aside:{table_id}:{name}", Transfer.Kind.REFUND
            ledger.transfer(key=key, kind=kind, source=source, target=target, amount=amount, table=table_id)


def _lock_accounts(state: TableState, players: Players) -> tuple[Account, dict[int, Account]]:
    escrow = ledger.account(Account.Kind.ESCROW, state.id)
    backers = {
        seat: ledger.house() if player.bot else Account.objects.get(user=player.user) for seat, player in players
    }
    ledger.lock(escrow, *backers.values())
    return escrow, backers
