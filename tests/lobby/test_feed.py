"""What open lobbies are sent."""

import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import create_guest
from lobby import feed
from lobby.choices import Choices, Filter
from tables import services
from tests.support.world import new_player, set_balance

pytestmark = [pytest.mark.usefixtures("world"), pytest.mark.both_databases]


class Page:
    """Does with each message what the script does."""

    def __init__(self, user=None, *, language="en", made_for=None, **wanted):
        self.heard, self.lines = [], {}
        choices = Choices(language, Filter(**wanted), "standard", None)
        self.lobby = feed.Lobby(self.hear, choices, user and user.pk, made_for)

    def hear(self, text):
        self.heard.append(text)
        for name, lines in json.loads(text).get("parts", {}).items():
            self.lines[name] = [self.lines[name][line] if isinstance(line, int) else line for line in lines]

    def __getitem__(self, name):
        return "\n".join(self.lines[name])

    @property
    def offers(self):
        return dict(re.findall(r'id="row-(\w+)"[^>]*>([^<]+)', self["tables"]))


def refresh(*pages):
    for page in pages:
        page.heard.clear()
    for lobby, message in feed.changes([page.lobby for page in pages]):
        lobby.push(message)


def test_each_viewer_gets_their_own_offers_language_filter_and_balance(world):
    free, _ = world.table(1)
    paid, [host] = world.table(1, stake=100)
    private, [insider] = world.table(1, private=True)
    pages = {
        "Sit down": Page(new_player()),
        "Return": Page(host),
        "Refill": Page(new_player(balance=699)),
        "Sign up to play": Page(create_guest()),
    }
    stranger, inside, filtered = Page(), Page(insider), Page(language="vi", stake=0)
    refresh(*pages.values(), stranger, inside, filtered)
    assert [page.offers for page in pages.values()] == [{free: "Sit down", paid: offer} for offer in pages]
    assert [page.lines.get("balance") for page in pages.values()] == [["10,000"], ["9,300"], ["699"], None]
    assert (list(filtered.offers), "Sit down" in filtered["tables"]) == ([free], False)
    assert [page for page in (*pages.values(), stranger, inside) if private in "".join(page.heard)] == [inside]


def test_a_change_is_built_once_holds_only_new_lines_and_silence_sends_nothing(world):
    old, _ = world.table(1)
    pages = [Page(), Page(create_guest()), Page()]
    refresh(*pages)
    refresh(*pages)
    assert [page.heard for page in pages] == [[], [], []]
    new, _ = world.table(1)
    refresh(*pages)
    [message] = pages[0].heard
    assert all(page.heard[0] is message for page in pages)
    assert (new in message, old in message) == (True, False)


def test_a_page_that_followed_every_change_equals_one_that_is_new(world):
    user = new_player()
    page, tables = Page(user), []
    steps = [
        lambda: tables.append(world.table(1, stake=100)),
        lambda: tables.append(world.table(2)),
        lambda: services.join(user, tables[0][0]),
        lambda: tables.append(world.table(4)),
        lambda: services.leave(user, tables[0][0]),
        lambda: set_balance(user, 10),
        lambda: services.leave(tables[0][1][0], tables[0][0]),
    ]
    for step in steps:
        step()
        refresh(page, fresh := Page(user))
        assert page.heard
        assert page.lines == fresh.lines


def test_the_queries_do_not_grow_with_the_lobbies(world):
    world.table(1)

    def queries(players):
        pages = [Page(new_player()) for _ in range(players)]
        with CaptureQueriesContext(connection) as made:
            refresh(*pages, *(Page() for _ in range(players)))
        return len(made)

    queries(1)
    assert queries(1) == queries(8)


def test_a_page_that_was_made_for_someone_else_is_told_so():
    player, guest = new_player(), create_guest()
    stale = [Page(made_for=str(player.pk)), Page(guest, made_for=str(player.pk)), Page(player, made_for="")]
    current = [Page(player, made_for=str(player.pk)), Page(guest, made_for=""), Page(player)]
    refresh(*stale, *current)
    assert [page for page in stale + current if feed.SIGN_IN_CHANGED in page.heard] == stale
