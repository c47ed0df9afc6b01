"""Challenges in the test's own world."""

from django.test import Client

from accounts.services import create_guest
from practice.challenges import par, services
from tables.bots import baseline
from tables.engine.games import GAMES

DAY = 24 * 3_600_000


def today(game="places"):
    return services.daily(GAMES[game])


def finish(world, challenge, user=None, choose=baseline.choose):
    """Gives the player and their settled table."""
    user = user or create_guest()
    state = world.play(services.play(user, challenge).id, choose=choose)
    if due := par.claim_next():
        par.work_out(due)
    challenge.refresh_from_db()
    return user, state


def visitor(user):
    client = Client()
    client.force_login(user)
    return client
