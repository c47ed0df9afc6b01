"""A table's whole state, and the form in which it is stored. Times are milliseconds since the epoch.

These classes and the engine's are the storage format. A new field needs a default; any other change, a new
value of an old field or a field of a NamedTuple included, needs a new format, which `decode` reads beside the old.
"""

from functools import cached_property
from typing import Literal, TypeAlias

import msgspec

from .engine import scoring
from .engine.cards import SEATS, Cards
from .engine.deal import Deal
from .engine.rules import RULE_SETS, RuleSet
from .engine.session import Session
from .engine.shuffle import Shuffle
from .engine.terms import Terms

# Format 2 is the same, without Northern rules and with four house rules, all given. Format 1 has no terms.
FORMAT = 3
TIMEOUTS_UNTIL_AWAY = 2

Status: TypeAlias = Literal["waiting", "playing", "finished", "settled", "closed"]
Ending: TypeAlias = Literal["won", "abandoned", "stopped"]


class Player(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    user: int | None = None
    bot: str | None = None
    rating: int | None = None  # on sitting down; guests and bots have none
    provisional: bool = False
    sat_at: int = 0
    timeouts: int = 0  # in a row
    left: bool = False
    seed: bytes | None = None  # for the next deal
    avatar: str | None = None
    deals_missed: int = 0  # those that a bot began, before this person took its seat
    program: bool = False  # to a table it is a person: it makes its own moves, on the clock
    pauses_if_silent: bool = False  # their turn is not to run out while nobody is at the table

    @property
    def away(self) -> bool:
        return self.left or self.timeouts >= TIMEOUTS_UNTIL_AWAY

    @property
    def present(self) -> bool:
        """A person who is expected to make their own moves."""
        return self.bot is None and not self.away


class Expected(msgspec.Struct, frozen=True):
    """Someone from the session before, for whom a rematch holds a seat."""

    user: int
    name: str


class Turn(msgspec.Struct, frozen=True, omit_defaults=True):
    id: int
    started_at: int
    deadline: int
    early: bool = False  # a bot will pass, or must think to know whether it will
    plan: Cards = 0  # what a slow bot will play once it has taken its time


class Pause(msgspec.Struct, frozen=True):
    since: int
    automatic: bool = False  # nobody was at the table, and the first page to return ends it
    open: bool = False  # the host has been gone a minute, so anyone may end it
    held: bool = False  # by whoever made the table, and nobody at it can end it


class TableState(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    format: int = FORMAT
    id: str
    version: int = 1
    status: Status = "waiting"

    # Fixed when the table is made
    stake: int
    rules: str
    private: bool
    terms: Terms = Terms()
    drop_in: bool = False  # a newcomer may take a bot's seat
    hosted: bool = False  # only the host may call bots
    source: bytes | None = None  # where the cards and the bots' seeds are preset: see steps/preset.py

    # Who sits here
    seats: tuple[Player | None, ...] = (None,) * SEATS
    hosting: int | None = None  # the user who hosts a private table
    barred: tuple[int, ...] = ()  # users whom a host has removed
    expected: tuple[Expected, ...] = ()
    held_until: int = 0  # when the seats of the expected are anyone's
    bots_at: int | None = None  # when bots fill a table that quick play made

    # The current or latest deal
    deal_number: int = 0
    deal: Deal | None = None
    shuffle: Shuffle | None = None
    stand_ins: tuple[int, ...] = ()  # the moves, from 0, that `normal` made for a late expert
    next_secret: bytes  # for the next deal's shuffle

    # The clock
    turn: Turn | None = None
    turns_given: int = 0
    next_deal_at: int | None = None
    pause: Pause | None = None
    pausable: bool = True  # not where people elsewhere wait for its end
    fast: bool = False  # the pace that a lone player has chosen

    # Results
    session: Session = Session()
    payments: tuple[scoring.Payments, ...] = ()  # of each finished deal, since they were first stored
    ending: Ending | None = None
    ended_at: int | None = None
    sites_turn_ms: int | None = None  # the site's turn clock, as it was when the session ended
    rating_changes: tuple[int | None, ...] | None = None  # by seat, once a rated session is settled
    rematch: str | None = None

    def __repr__(self) -> str:
        # Hands and secrets must not reach a log or an error report.
        return f"<table {self.id} version {self.version} {self.status}>"

    @cached_property
    def rule_set(self) -> RuleSet:
        return RULE_SETS[self.rules].under(self.terms)

    @property
    def buy_in(self) -> int:
        return self.terms.buy_in * self.stake

    @property
    def winner(self) -> int | None:
        points = self.points if self.terms.by_points else ()
        return self.session.winner(self.terms, points, for_chips=self.stake > 0)

    @property
    def payments_by_deal(self) -> tuple[scoring.Payments, ...]:
        earlier = self.session.winners[: len(self.session.winners) - len(self.payments)]
        return (*map(scoring.before_payments_were_stored, earlier), *self.payments)

    @property
    def points(self) -> list[int]:
        return scoring.totals(self.payments_by_deal, self.terms.size)

    @property
    def nets(self) -> list[int]:
        """The chips that each seat has won so far."""
        return [self.stake * won for won in self.points]

    @property
    def players(self) -> list[tuple[int, Player]]:
        return [(seat, player) for seat, player in enumerate(self.seats) if player]

    @property
    def people(self) -> list[tuple[int, Player]]:
        return [(seat, player) for seat, player in self.players if player.bot is None]

    @property
    def staying(self) -> list[tuple[int, Player]]:
        """The people who have not left."""
        return [(seat, player) for seat, player in self.people if not player.left]

    @property
    def host(self) -> int | None:
        """A seat. None while a rematch holds one for `hosting`, and then that of whoever has been there longest."""
        if self.hosting is None or (self.expects(self.hosting) and self.seat_of(self.hosting) is None):
            return None
        in_line = [(player.user != self.hosting, player.sat_at, seat) for seat, player in self.staying]
        return min(in_line)[-1] if in_line else None

    @property
    def counts_for_boards(self) -> bool:
        ordinary = not self.private and not self.drop_in and self.terms.size == SEATS
        return ordinary and not any(player.program for _, player in self.players)

    @property
    def rated(self) -> bool:
        return self.counts_for_boards and sum(player.rating is not None for _, player in self.players) > 1

    @property
    def mover(self) -> int | None:
        return self.deal.turn if self.turn and self.deal else None

    def turn_ms(self, sites_own: int) -> int:
        own = self.terms.turn_seconds
        return (self.sites_turn_ms or sites_own) if own is None else round(1000 * own)

    def player(self, seat: int) -> Player:
        player = self.seats[seat]
        assert player is not None
        return player

    def seat_of(self, user: int | None) -> int | None:
        """The seat that a user plays. A leaver has none."""
        if user is not None:
            for seat, player in enumerate(self.seats):
                if player and player.user == user and not player.left:
                    return seat
        return None

    def seat_left_by(self, user: int | None) -> int | None:
        return next((seat for seat, player in self.people if player.left and user and player.user == user), None)

    def is_alone(self, seat: int) -> bool:
        return [each for each, _ in self.staying] == [seat]

    def is_last_present(self, seat: int) -> bool:
        """Every other person has left, or is away."""
        return not any(player.present for each, player in self.people if each != seat)

    def awaited(self, now: int) -> list[Expected]:
        """Those for whom a seat is still held."""
        return [each for each in self.expected if self.seat_of(each.user) is None] if now < self.held_until else []

    def expects(self, user: int | None) -> bool:
        return any(each.user == user for each in self.expected)

    def has_seat_for(self, user: int | None, now: int) -> bool:
        if self.drop_in and self.status == "playing":
            return not self.pause and any(player.bot for _, player in self.players)
        return self.status == "waiting" and (self.expects(user) or self.seats.count(None) > len(self.awaited(now)))

    def with_seat(self, seat: int, player: Player | None) -> "TableState":
        return msgspec.structs.replace(self, seats=(*self.seats[:seat], player, *self.seats[seat + 1 :]))


class _TermsAlone(msgspec.Struct):
    terms: Terms = Terms()


_decoder = msgspec.json.Decoder(TableState)


def empty(*, table_id: str, stake: int, rules: str, private: bool, terms: Terms, next_secret: bytes) -> TableState:
    return TableState(
        id=table_id,
        stake=stake,
        rules=rules,
        private=private,
        terms=terms,
        seats=(None,) * terms.size,
        next_secret=next_secret,
    )


def encode(state: TableState) -> str:
    return msgspec.json.encode(state).decode()


def decode(stored: str | bytes) -> TableState:
    """Raises ValueError."""
    state = _decoder.decode(stored)
    if state.format > FORMAT or state.rules not in RULE_SETS or len(state.seats) != state.terms.size:
        raise ValueError("it has an unknown format or rules, or the wrong number of seats")
    return state if state.format == FORMAT else msgspec.structs.replace(state, format=FORMAT)


def terms_in(stored: str) -> Terms:
    """Much quicker than `decode`. Raises ValueError."""
    return msgspec.json.decode(stored, type=_TermsAlone).terms
