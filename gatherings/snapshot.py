"""A gathering as it stands: what its sockets are sent, and its pages are made from."""

from collections.abc import Collection
from datetime import datetime
from itertools import groupby

import msgspec
from django.db.models import BooleanField, Case, Exists, ExpressionWrapper, OuterRef, Q, When
from django.db.models.functions import Coalesce

from accounts import avatars
from plumbing.db.sql import among
from plumbing.refusal import Refusal
from tables import timing
from tables.models import Seat

from .models import CLAIMABLE, LONG_GONE_MS, PLAYING, Arrangement, Gathering, Match, Member, Sitting

ROUNDS_SHOWN = 3
_UNPLACED = (
    Q(user__is_active=False, user__deleted_at=None)
    | Q(user__owner__is_active=False, user__owner__deleted_at=None)
    | Q(user__off_boards=True, gathering__public=True)
)


class Standing(msgspec.Struct, frozen=True):
    id: int
    user: int | None
    name: str
    avatar: str
    program: bool
    total: int
    score: int
    wins: int
    sessions: int
    place: int | None  # among those who have played; equals share one
    present: bool
    elsewhere: bool  # at a table that is not the gathering's
    resting: bool
    left: bool
    in_good_standing: bool
    guest: bool  # so that their row can be claimed


class Player(msgspec.Struct, frozen=True):
    member: int
    name: str
    points: int | None
    program: bool


class RoundTable(msgspec.Struct, frozen=True):
    id: str
    round: int
    number: int
    over: bool
    players: list[Player]


class Claim(msgspec.Struct, frozen=True):
    id: int
    user: int
    name: str
    member: int


class Snapshot(msgspec.Struct, frozen=True):
    id: str
    version: int
    name: str
    status: str
    evening: int
    round: int
    paused: bool
    host: int | None
    second_host: int | None
    heirs: list[int]
    lately_here: list[int]  # those of its hosts who have come in the last month
    is_tournament: bool
    is_kept: bool  # somebody could still come back to it
    arrangement: Arrangement
    public: bool
    locked: bool
    starts_at: datetime | None
    due_at: int | None
    members: list[Standing]
    removed: list[int]  # users
    claims: list[Claim]
    tables: list[RoundTable]  # of the latest rounds, the newest first

    def member_of(self, user: int | None) -> Standing | None:
        return next((each for each in self.members if user and each.user == user and not each.left), None)

    @property
    def seats(self) -> dict[int, str]:
        """Each member's table in the round that is being played."""
        now = [table for table in self.tables if table.round == self.round and self.status == PLAYING]
        return {player.member: table.id for table in now for player in table.players}


def read(gathering_id: str) -> Snapshot:
    # The row first: what follows may then be newer than its version, but never older.
    row = Gathering.objects.filter(pk=gathering_id).first()
    if row is None:
        raise Refusal("not_found")
    removed = row.members.filter(removed=True).values_list("user", flat=True)
    # A host who has expired is replaced only at the next change.
    heirs, hosts = dict(row.members.heirs().values_list("pk", "present_until")), (row.host_id, row.second_host_id)
    is_kept = bool(heirs) or row.members.with_a_key().exists()
    claims = (
        row.claims.filter(user__is_active=True).order_by("pk").values_list("pk", "user", "user__username", "member")
    )
    return Snapshot(
        *(row.id, row.version, row.name, row.status, row.evening, row.round, row.is_paused),
        host=row.host_id if row.host_id in heirs else None,
        second_host=row.second_host_id if row.second_host_id in heirs else None,
        heirs=list(heirs),
        lately_here=[each for each in hosts if each and heirs.get(each, 0) > timing.now_ms() - LONG_GONE_MS],
        is_tournament=row.is_tournament,
        is_kept=is_kept,
        arrangement=row.arrangement,
        public=row.public,
        locked=row.locked and is_kept,
        starts_at=row.starts_at,
        due_at=row.due_at,
        members=standings([row.id]).get(row.id, []),
        removed=[user for user in removed if user],
        claims=[Claim(*each) for each in claims],
        tables=tables(row.id, row.evening, first=row.round - ROUNDS_SHOWN + 1, last=row.round),
    )


def standings(gathering_ids: Collection[str]) -> dict[str, list[Standing]]:
    """Those who have a place come first. Someone who has left or expired is listed only if they ever played."""
    stays = Q(left=False, user__isnull=False)
    has_played = Exists(Sitting.objects.filter(member=OuterRef("pk")))
    listed = Member.objects.filter(among("gathering", gathering_ids), stays | Q(last_entered__gt=0) | has_played)
    columns = ("gathering", "id", "user", "total", "score", "wins", "sessions", "resting", "left", "present_until")
    rows = listed.filter(removed=False).order_by("gathering", "-score", "-wins", "-total", "joined_at", "pk")
    own_tables = Match.objects.filter(gathering=OuterRef(OuterRef("gathering")), table=OuterRef("table"))
    other_seat = Seat.objects.filter(~Exists(own_tables), user=OuterRef("user"), occupied=True)
    named = rows.values(
        *columns,
        "user__avatar",
        "user__owner",
        "user__is_active",
        name=Coalesce("user__username", "kept_name"),
        elsewhere=Exists(other_seat),
        in_good_standing=Case(When(_UNPLACED, then=False), default=True),
        placed=Case(When(_UNPLACED | Q(sessions=0), then=False), default=True),
        guest=Case(When(CLAIMABLE, then=True), default=False),
    )
    now, found = timing.now_ms(), {}
    for gathering, group in groupby(named, key=lambda row: row["gathering"]):
        members = sorted(group, key=lambda row: not row["placed"])
        results = [(row["score"], row["wins"]) for row in members if row["placed"]]
        found[gathering] = [
            Standing(
                *(row["id"], row["user"], row["name"]),
                avatar=row["user__avatar"] or avatars.given_to(row["user"] or row["id"]),
                program=row["user__owner"] is not None,
                total=row["total"],
                score=row["score"],
                wins=row["wins"],
                sessions=row["sessions"],
                place=results.index((row["score"], row["wins"])) + 1 if row["placed"] else None,
                present=row["present_until"] > now and bool(row["user__is_active"]) and not row["left"],
                elsewhere=row["elsewhere"],
                resting=row["resting"],
                left=row["left"] or row["user"] is None,
                in_good_standing=row["in_good_standing"],
                guest=row["guest"],
            )
            for row in members
        ]
    return found


def tables(gathering_id: str, evening: int, *, first: int, last: int) -> list[RoundTable]:
    sittings = Sitting.objects.filter(
        match__gathering=gathering_id, match__evening=evening, match__round__range=(first, last)
    )
    rows = sittings.order_by("-match__round", "match__number", "-points", "seat").values_list(
        *("match", "match__round", "match__number", "match__over"),
        *("member", Coalesce("member__user__username", "member__kept_name"), "points"),
        ExpressionWrapper(Q(member__user__owner__isnull=False), BooleanField()),
    )
    return [
        RoundTable(*table, [Player(*row[4:]) for row in seats])  # type: ignore[call-arg]
        for table, seats in groupby(rows, key=lambda row: row[:4])
    ]
