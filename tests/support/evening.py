"""A gathering in a `World`."""

from collections import Counter
from datetime import UTC, datetime

from accounts.services import create_guest
from gatherings import clock, services, snapshot
from gatherings.live import presence
from gatherings.models import Arrangement, Gathering, Match, Member
from tables import selectors
from tables.engine.session import new_terms
from tables.models import Table


def arrangement(size=4, length=1, scoring="cards", **more):
    return Arrangement("southern", new_terms(scoring, size, length=length), **more)


class Evening:
    def __init__(self, world, users, *, starts_in=None, public=False, **arranged):
        """`users` is a list, or how many guests to make. The first is the host."""
        self.world = world
        self.users = [create_guest() for _ in range(users)] if isinstance(users, int) else users
        self.host = self.users[0]
        starts_at = None if starts_in is None else datetime.fromtimestamp((world.now + starts_in) / 1000, UTC)
        self.id = services.create(
            self.host, name="Tết", arrangement=arrangement(**arranged), starts_at=starts_at, public=public
        )
        for user in self.users[1:]:
            services.join(user, self.id)

    @property
    def state(self):
        return snapshot.read(self.id)

    def member(self, user):
        return Member.objects.get(gathering=self.id, user=user)

    def stay(self, *users):
        """As their sockets would."""
        presence.stamp({self.id: {user.pk for user in users or self.users}}, {})

    def start(self, *present):
        self.stay(*present)
        services.start_round(self.host, self.id)
        return self.tables()

    def tables(self):
        return list(Match.objects.filter(gathering=self.id, over=False).order_by("number").values_list("pk", flat=True))

    def play_out(self):
        for table_id in self.tables():
            self.world.play(table_id)

    def wait(self, ms, *present):
        """Time passes with these people's pages open, and then the gatherings' clock looks."""
        self.world.pass_time(ms)
        self.stay(*present)
        clock.GatheringClock().run()
        return self.state


def check_scores(gathering_id):
    """Each member's totals are what the records of their tables say."""
    owed = {"total": Counter(), "score": Counter(), "wins": Counter(), "sessions": Counter()}
    latest = Gathering.objects.get(pk=gathering_id).evening
    for match in Match.objects.filter(gathering=gathering_id):
        assert match.over
        deals = selectors.records(match.pk) if Table.objects.get(pk=match.pk).status == "settled" else []
        for seat, member in match.sittings.values_list("seat", "member"):
            paid = [payment for deal in deals for payment in deal["payments"]]
            points = sum(each["points"] * ((each["to"] == seat) - (each["from"] == seat)) for each in paid)
            owed["total"][member] += points
            if match.evening == latest:
                owed["score"][member] += points
                owed["wins"][member] += sum(deal["winner"] == seat for deal in deals)
                owed["sessions"][member] += bool(deals)
    for total, expected in owed.items():
        assert Counter(dict(Member.objects.filter(gathering=gathering_id).values_list("pk", total))) == expected
