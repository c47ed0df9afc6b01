"""The simulation's gatherings: one at a time, whose tables meet every mishap that the others do."""

from datetime import UTC, datetime

from gatherings import clock, services
from gatherings.models import ENDED, PLAYING, Gathering, Member
from plumbing import dates
from tests.support.evening import Evening
from tests.support.world import new_player


class Evenings:
    def __init__(self, world, dice, met):
        self.world, self.dice, self.met = world, dice, met
        self.users = [new_player() for _ in range(5)]

    def go_on(self):
        clock.GatheringClock().run()
        if Member.objects.filter(sessions__gt=0).exists():
            self.met["scored"] += 1
        gathering = Gathering.objects.exclude(status=ENDED).first()
        if gathering is None:
            self._begin()
            return
        if gathering.round:
            self.met["the clock's round" if gathering.starts_at else "a host's round"] += 1
        user, fate = self.dice.choice(self.users), self.dice.random()
        if fate < 0.1:
            services.leave(user, gathering.id)
        elif fate < 0.2 and gathering.status == PLAYING:
            services.end_as_staff(gathering.id)
            self.met["ended in mid-round"] += 1
        elif fate < 0.6 or gathering.host is None:
            services.join(user, gathering.id)
        else:
            services.start_round(gathering.host.user, gathering.id)

    def _begin(self):
        timed = Gathering.objects.count() % 2
        choices = {"size": [2, 3, 4], "seating": ["split", "rotate"], "bots": [None, "easy"]}
        arranged = {name: self.dice.choice(values) for name, values in choices.items()}
        with dates.by(lambda: datetime.fromtimestamp(self.world.now / 1000, UTC)):
            Evening(self.world, self.users, starts_in=0 if timed else None, rounds=2, **arranged)
