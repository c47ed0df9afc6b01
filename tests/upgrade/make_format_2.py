"""Stores a small whole site, with the code of commit d3ea118. It made the files in format_2/, which must never change.

Run it as make_format_1.py says. The site is that one's, with what format 2 added.
"""

import sys
from functools import partial

import make_format_1
import pytest


def fill():
    from allauth.account.models import EmailAddress
    from django.test import Client

    from accounts import programs, relations
    from accounts.services import create_guest, give_nickname
    from gatherings import services as gatherings
    from gatherings.live import chat
    from tables.engine.session import new_terms
    from tables.steps import pausing
    from tables.storage import store
    from tests.support.evening import Evening
    from tests.support.site import PASSWORD
    from tests.support.world import World, new_player

    told = make_format_1.fill()
    world = World(pytest.MonkeyPatch(), seed="format 2")
    aunt, uncle = new_player("Cô Ba"), new_player("Chú Tư")
    for user, verified in ((aunt, True), (uncle, False)):
        EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=verified)
    relations.begin(aunt, uncle, relations.FOLLOW)
    family = [*(give_nickname(create_guest(), name) for name in ("Minh", "Lan", "Út")), aunt, uncle]
    evening = Evening(world, family, scoring="places", length=2)
    evening.start()
    evening.play_out()
    gatherings.lock(evening.host, evening.id, locked=True)
    chat.say(evening.id, aunt.pk, "Chúc mừng năm mới")
    first, second = evening.start()
    for table_id in (first, second):
        world.play(table_id, until=lambda state: state.deal_number == 2 and state.turn and len(state.deal.moves) > 2)

    paused, [lone] = world.table(1, rules="southern", terms=new_terms("cards", 3), bots="easy")
    store.change(paused, partial(pausing.pause, user=lone.pk))

    def answers(user):
        client = Client(HTTP_HOST="localhost")
        if user.is_guest:
            client.force_login(user)
        else:
            client.post("/accounts/login/", {"login": user.email, "password": PASSWORD})
        path = f"/api/tables/{client.get('/api/me/').json()['table']}/"
        return {"session": client.session.session_key, "table": client.get(path).json(), "email": user.email}

    return told | {
        "gathering": Client(HTTP_HOST="localhost").get(f"/api/gatherings/{evening.id}/").json(),
        "family": {user.username: answers(user) for user in family},
        "lone": answers(lone),
        "token": programs.create(aunt, "Máy Nhà")[1],
    }


if __name__ == "__main__":
    make_format_1.main(*sys.argv[1:], fill=fill)
