"""The hand by touch, and its order."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, SETTLED, card, cards_in
from tests.support.cards import after, position
from tests.support.scripted import ScriptedTable
from tests.support.touch import Finger

from .test_hand import HANDS, PICKED, following

BY_RANK = HANDS[0].split()
# Where the suit is drawn, on a card that is picked and on every other.
HIDDEN_SUITS = """() => [...document.querySelectorAll("#hand .card")].filter((card) => {
    const [{ left, top }, suit] = [card.getBoundingClientRect(), getComputedStyle(card, "::before")];
    const [x, y, size] = [suit.left, suit.top, suit.width].map(parseFloat);
    const corners = [[x, y], [x + size, y], [x, y + size + 1], [x + size, y + size + 1]];
    return corners.some(([across, down]) => !card.contains(document.elementFromPoint(left + across, top + down)));
}).map((card) => card.dataset.card)"""


@pytest.fixture
def table(site, new_page):
    table = ScriptedTable(site, new_page(reduced_motion="reduce", **PHONE))
    table.finger = Finger(table.page)
    return table


def played(table):
    """All that the page has sent, as it has answered something later."""
    table.page.evaluate("document.querySelector('#back').click()")
    table.until(lambda: {"type": "back"} in table.sent)
    sent, table.sent = table.sent[:-1], []
    return [" ".join(sorted(message["cards"])) for message in sent]


def test_a_flick_or_a_double_tap_plays_the_card_its_only_combo_or_the_selection(table):
    finger = table.finger
    table.show(position(*HANDS))
    finger.flick("9S")
    table.show(following(table, "7H 7D"))
    table.page.keyboard.press("Escape")
    finger.double_tap("8D")
    table.show(position(*HANDS))
    table.page.keyboard.press("Escape")
    finger.sweep("3S", "5D")
    finger.flick("4H")
    table.show(position(*HANDS))
    finger.double_tap("5D")
    assert played(table) == ["9S", "8D 8H", "3S 4H 5D", "3S 4H 5D"]


def test_no_slip_plays_a_card(table):
    finger, page = table.finger, table.page

    def second_finger():
        finger.flick("9S", end=None)
        finger.send("touchStart", (100, 300), (300, 300))
        finger.send("touchEnd")

    def the_turn_comes_half_way():
        table.show(position(*HANDS, turn=3))
        finger.flick("9S", end=None)
        table.show(position(*HANDS))
        finger.send("touchEnd")

    def the_turn_comes_between_two_taps():
        table.show(position(*HANDS, turn=3))
        point = finger.on("9S")
        finger.stroke(point)
        table.show(position(*HANDS))
        finger.stroke(point, after=0.12)

    def putting_back_a_card_that_was_picked_along():
        table.show(following(table, "7H 7D"))
        finger.tap("8D")
        finger.double_tap("8H")

    slips = {
        "a short push": lambda: finger.flick("3S", up=35),
        "from the lower row to the upper": lambda: finger.flick("KS", up=60),
        "a slant": lambda: finger.flick("3S", across=220, up=90),
        "a slow drag": lambda: finger.flick("9S", seconds=3),
        "a card that was held first": lambda: finger.flick("9S", hold=True),
        "the phone takes the touch": lambda: finger.flick("9S", end="touchCancel"),
        "a change of mind": lambda: finger.double_tap("9S", apart=0.45),
        "a bounce": lambda: finger.double_tap("9S", apart=0.01),
        "a sweep that drifts up": lambda: finger.stroke(finger.on("3S"), finger.on("5D"), (120, 200)),
        "a quick move along the hand": lambda: finger.flick("3S", across=50, up=60),
        "no combo": lambda: (finger.tap("3S"), finger.flick("KS")),
        "a second finger": second_finger,
        "the turn comes half-way": the_turn_comes_half_way,
        "the turn comes between two taps": the_turn_comes_between_two_taps,
        "putting one back": putting_back_a_card_that_was_picked_along,
    }
    for name, slip in slips.items():
        table.show(position(*HANDS))
        page.keyboard.press("Escape")
        slip()
        assert (name, played(table), page.locator(".carried").count()) == (name, [], 0)


def test_the_tap_that_follows_a_flick_is_not_lost(table):
    table.show(position(*HANDS))
    table.finger.flick("9S", seconds=0.05)
    table.show(following(table, "2H"))
    table.page.tap("#pass")
    table.until(lambda: len(table.sent) == 2)
    assert [message["type"] for message in table.sent] == ["play", "pass"]


def test_an_order_of_ones_own_outlasts_states_and_a_reload_but_not_its_deal(table):
    page, deal = table.page, position(*HANDS)
    table.show(deal)
    table.finger.drag("2D", "3S", end=None)
    table.show(deal)
    table.finger.send("touchEnd")
    card(page, "4H").focus()
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#announcer p").last).to_have_text("4 of hearts, now 4 of 13")
    expect(card(page, "4H")).to_be_focused()
    table.finger.tap("AH")
    page.get_by_role("button", name="Move the picked cards left").dispatch_event("click")
    own = ["2D", "3S", "5D", "4H", *BY_RANK[3:10], "AH", "KS"]
    assert cards_in(page) == own

    table.sockets.clear()
    page.reload()
    table.show(after(table.rules, deal, "3S"))
    assert (cards_in(page), page.inner_text("#order")) == ([name for name in own if name != "3S"], "Own")
    table.show(deal, deal_number=2)
    assert sorted(cards_in(page), key=BY_RANK.index) == cards_in(page)


def test_the_hand_sorts_by_suit_and_by_combo_with_no_combo_in_two_rows_and_the_choice_is_kept(table):
    page = table.page
    table.show(position("3S 3H 5D 6C 7H 8D 9S TH JD QC AS AH 2C", *HANDS[1:]))
    page.tap("#sort")
    assert " ".join(cards_in(page)) == "3H 7H TH AH 5D 8D JD 6C QC 2C 3S 9S AS"
    page.tap("#sort")
    rows = {name: card(page, name).bounding_box()["y"] for name in cards_in(page)}
    for combo in ("3S 3H", "5D 6C 7H 8D 9S TH JD QC", "AS AH"):
        assert len({rows[name] for name in combo.split()}) == 1
    page.reload()
    expect(page.locator("#order")).to_have_text("Combo")


def test_a_picked_card_hides_no_suit(table):
    page = table.page
    table.show(position(*HANDS))
    for large in (False, True):
        if large:
            page.locator("[data-preference=largeCards]").dispatch_event("click")
        for width, height in [(320, 568), (390, 844), (568, 320), (844, 340)]:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate(SETTLED)
            for keys in ("Escape", "Space", "Space"):
                for name in BY_RANK[:: -2 if page.locator(PICKED).count() else 1] if keys == "Space" else ["3S"]:
                    card(page, name).press(keys)
                assert (large, width, page.evaluate(HIDDEN_SUITS)) == (large, width, [])
            page.keyboard.press("Escape")
            for name in BY_RANK[7:]:
                card(page, name).press("Space")
            assert (large, width, page.evaluate(HIDDEN_SUITS)) == (large, width, [])
